"""Whether a decoded text is plausible. No library decodes UTF-8 with a stray byte rightly, so this must catch it."""

import re

from harem.base.encoding import Decoded, decoded, line_of
from harem.base.errors import InputError
from harem.base.foreign import foreign_kind, is_binary
from harem.base.wording import excerpt

_AS_UTF8 = re.compile(r"[Â-ß][^\0-\x7f\xc0-\xff]|[à-ô][^\0-\x7f\xc0-\xff]{2}|[\x80-\x9f]")
"""What a character of UTF-8 looks like when it is read a byte at a time; or a control code."""
_FOREIGN = re.compile(r"[\xa1-\xa9\xac\xaf\xb1-\xb3\xb6\xb9\xbc-\xbf](?<=[a-zÀ-ÿ].)[a-zÀ-ÿ]|[À-ÿ]{4}")
"""No Western word: a symbol between letters, as in Polish `d³ugo`, or only accented ones, as in Russian `Ïðèâåò`."""
_SHARE = 0.02
"""Of the characters outside ASCII. A sound file may quote a garbled word, as Second HAREM's does."""
_ENOUGH = 30_000
"""Characters, to judge a text's language by."""
_TRIED = 50
"""Garbled words, to seek in the other side."""


def sound_text(data: bytes, encoding: str = "", file: object = "", option: str = "") -> Decoded:
    """The decoded text, unless it is garbled. `option` is the one by which the user can name the encoding."""
    remedy = f"name its encoding with {option}" if option else "save it as UTF-8"
    if kind := foreign_kind(data):
        raise InputError(f"this is {kind}", file)
    try:
        found = decoded(data, encoding)
        if b"\0" in data and "\0" in found.text:  # bytes are searched much faster
            line = found.text.count("\n", 0, found.text.index("\0")) + 1
            cause = f"this is not a text file, or is damaged: it holds a NUL; if it is UTF-16, {remedy}"
            raise InputError(cause, line=line)
        if not encoding and not found.encoding.startswith("utf") and (word := _garbled_word(found, data)):
            cause = (
                f"this is not sound UTF-8, and as Windows-1252 it reads “{excerpt(word)}”; mend this line, or {remedy}"
            )
            raise InputError(cause, line=_first_bad_line(data))
    except InputError as error:
        if is_binary(data):
            raise InputError("this is a binary file, of a kind that harem does not read", file) from None
        raise InputError(error.cause, file, error.line) from None
    return found


def _garbled_word(read: Decoded, data: bytes) -> str:
    """One that shows a text not to be Windows-1252; or nothing."""
    text = read.text
    # Counting the characters of UTF-8 is much faster than finding them.
    may_be_utf8 = _outside_ascii(data.decode(errors="ignore")) > _SHARE * _outside_ascii(text)
    if (may_be_utf8 or read.encoding != "cp1252") and _is_common(doubtful := list(_AS_UTF8.finditer(text)), text):
        from ftfy.badness import is_bad

        for found in doubtful:
            if is_bad(text[max(found.start() - 2, 0) : found.end() + 2]):
                return _word_at(text, found.start())
    opening = text[:_ENOUGH]
    foreign = list(_FOREIGN.finditer(opening))
    return _word_at(text, foreign[0].start()) if _is_common(foreign, opening) else ""


def encoded_twice(text: str, other: str) -> tuple[str, str] | None:
    """If most of a text's accents are garbled, a word that shows it, and the same word as the other text has it.

    >>> encoded_twice("em SÃ£o Paulo", "em São Paulo")
    ('SÃ£o', 'São')
    """
    opening = text[:_ENOUGH]
    doubtful = list(_AS_UTF8.finditer(opening))
    if 2 * sum(len(found[0]) for found in doubtful) <= _outside_ascii(opening):
        return None
    from ftfy import fix_encoding

    for found in doubtful[:_TRIED]:
        word = _word_at(text, found.start())
        if (mended := fix_encoding(word)) in other and word not in other:
            return word, mended
    return None


def _outside_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def _is_common(found: list[re.Match[str]], text: str) -> bool:
    return len(found) > _SHARE * _outside_ascii(text)


def _word_at(text: str, at: int) -> str:
    before, after = text[max(at - 20, 0) : at], text[at : at + 20]
    return re.split(r"[ \t\r\n]", before)[-1] + re.split(r"[ \t\r\n]", after)[0]


def _first_bad_line(data: bytes) -> int:
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return line_of(error)
    return 0
