"""Telling a rule whose word the corpus lacks from one that misses it because a file was decoded wrongly."""

from collections.abc import Mapping

from harem.base.errors import InputError
from harem.base.files import PathLike
from harem.base.names import composed
from harem.formats.tagged import Tagged

_GUESSED = ("cp1252", "latin-1")
_LIKELY = (
    *("utf-8", "cp1252", "cp1250", "iso8859-2", "iso8859-15", "cp1254", "cp1257", "mac-roman", "cp850", "cp852"),
    *("cp860", "iso8859-3", "iso8859-4", "iso8859-16", "cp1258", "cp1251", "koi8-r", "cp866", "cp1253", "cp1255"),
    *("cp1256", "gb18030", "shift-jis", "euc-jp", "euc-kr", "big5"),
)


def refuse_misread(unmatched: Mapping[str, int], corpus: Tagged, sheet: PathLike) -> None:
    """`unmatched` has the sheet's words and tags that the corpus lacks, each with its line."""
    accented = [word for word in unmatched if not word.isascii()]
    if not accented:
        return
    known, read_as = {*corpus.words, *corpus.tags}, corpus.decoded.encoding
    is_unicode = read_as.startswith("utf")
    guesses = _GUESSED if is_unicode else (read_as,)
    of_corpus = {real: _found(accented, known, [(real, guess) for guess in guesses]) for real in _LIKELY}
    of_sheet = {real: _found(accented, known, [(guess, real) for guess in (*_GUESSED, read_as)]) for real in _LIKELY}
    real = max(of_corpus, key=lambda name: len(of_corpus[name]))
    if found := of_corpus[real] or max(of_sheet.values(), key=len):
        word, spelled = next(iter(found.items()))
        if not of_corpus[real]:
            remedy = "this sheet was not read in its own encoding; save it as UTF-8"
        elif is_unicode:
            remedy = "the corpus's accents were garbled before it was saved; mend them, or spell the rule as it does"
        else:
            remedy = f"the corpus was read as {corpus.decoded.title}; name its encoding, perhaps --encoding {real}"
        cause = f"“{word}” matches nothing, but {corpus.name} has “{spelled}”: {remedy}"
        raise InputError(cause, sheet, unmatched[word])


def _found(words: list[str], known: set[str], mistakes: list[tuple[str, str]]) -> dict[str, str]:
    """The words that become known ones when they are saved in one encoding and read in another."""
    found = {}
    for word in words:
        for saved, read in mistakes:
            for cased in (word, word.capitalize(), word.title(), word.upper()) if word.islower() else (word,):
                try:
                    garbled = composed(cased.encode(saved).decode(read))
                except UnicodeError:
                    continue
                if garbled in known:
                    found[word] = garbled
    return found
