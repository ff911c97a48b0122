"""Scoring lists of tags, as a training loop has them."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Ints, ints, marked, offsets, piece_at
from harem.base.errors import InputError
from harem.base.files import checksum
from harem.base.names import fold
from harem.model.collection import Entities, Head, Texts
from harem.model.schemes import Chunks, Decoder, split_tag
from harem.model.source import Source
from harem.scoring.alignment import Alignment, standing_for
from harem.scoring.header import Header
from harem.scoring.measures.category import CATEGORY
from harem.scoring.measures.registry import tallies
from harem.scoring.pipeline import judged
from harem.scoring.result import Result
from harem.scoring.scores import Score
from harem.scoring.stages.identify import identify
from harem.scoring.stages.score import score
from harem.scoring.taglists import TagColumn, is_padding, read_columns, tag_names
from harem.scoring.words import link_extents
from harem.settings.contests import load_contest
from harem.settings.declared import DEFAULTS, Settings, gather

_SETTINGS = ("categories", "inventory", "mapping", "partial", "relative", "repair", "scheme")
_MOST_OTHER_LABELS = 200
_PIECE = "X"
"""The tag of a word's later pieces, in BERT's convention."""
_START_FACTOR = 1_000_003
"""A prime that keeps an entity's start and end apart in the checksum."""


def score_tags(
    gold: Any,
    run: Any,
    *,
    names: Sequence[str] | Mapping[Any, Any] | None = None,
    ignore: int | str | None = -100,
    **settings: Any,
) -> Result:
    """Score sentences of tags, such as `[["B-PER", "I-PER", "O"], …]`, by the `exact` contest.

    Lists, tuples and arrays will do. Label IDs need their `names`. Places where the gold is `ignore` are skipped.
    """
    if unknown := [name for name in settings if name not in _SETTINGS]:
        raise InputError(f"score_tags takes names, ignore, {', '.join(_SETTINGS)}; not {unknown[0]!r}")
    options = gather(**settings)
    gold_column, run_column, sentences = read_columns(gold, run, ignore, names)
    tokens = len(gold_column.numbers)

    def sentence_of(places: Ints) -> Ints:
        return piece_at(sentences, places) + 1

    def decoded(column: TagColumn, decoder: Decoder, gold: Chunks | None = None) -> Chunks:
        tags = ["O" if is_padding(tag) else tag for tag in tag_names(column, names, ignore)]
        if gold and gold.scheme and _are_words(tags, gold):
            raise InputError(f"the run holds words such as {tags[0]!r}, and tags are expected")
        if _PIECE in tags and _has_pieces(tags, gold):
            return _decoded_by_words(decoder, column.numbers, tags, sentences)
        return decoder.decode(column.numbers, tags, sentences, sentence_of)

    decoder = Decoder("gold", False, options.repair or "lenient", options.scheme or "", unit="sentence")
    gold_chunks = decoded(gold_column, decoder)
    run_chunks = decoded(run_column, decoder._replace(file="run", is_run=True, golds=gold_chunks.scheme), gold_chunks)
    # A mapping's sequences depend on neighbours, and each label outside an inventory is an anomaly.
    if options.mapping or options.inventory:
        gold_entities = replace(_entities(gold_chunks), line=sentence_of(gold_chunks.first))
        run_entities = replace(_entities(run_chunks), line=sentence_of(run_chunks.first))
    else:
        gold_entities, run_entities = _condensed(gold_chunks, run_chunks, tokens)
    alignment = _aligned(gold_entities, run_entities, tokens, _checksum(gold_chunks), options)
    alignment = replace(alignment, anomalies=gold_chunks.anomalies + run_chunks.anomalies)
    return score(judged(alignment, options))


def _are_words(tags: list[str], gold: Chunks) -> bool:
    """Many kinds, most of them with no prefix: the tokens have been passed by mistake."""
    bare = sum(not split_tag(tag)[0] for tag in tags)
    return bare > 4 * len(gold.labels) + _MOST_OTHER_LABELS and 2 * bare > len(tags)


def _has_pieces(tags: list[str], gold: Chunks | None) -> bool:
    """Among tags with no prefix, X may be a label. A run that has found nothing shows none, and goes by its gold."""
    if any(split_tag(tag)[0] and tag[1:] for tag in tags):
        return True
    if gold is None or not gold.scheme:
        return False
    return {fold(labels[0][0]) for labels in gold.labels}.isdisjoint(map(fold, tags))


def _decoded_by_words(decoder: Decoder, numbers: Ints, tags: list[str], sentences: Ints) -> Chunks:
    """A word has the tag of its first piece, and an entity covers all the pieces of its words."""
    is_piece = np.array([tag == _PIECE for tag in tags]).take(numbers)
    opens_word = ~is_piece | marked(sentences, len(numbers) + 1)[:-1]
    words = np.flatnonzero(opens_word)
    tags = ["O" if tag == _PIECE else tag for tag in tags]  # one that begins a sentence has nothing to continue
    word_sentences = offsets(opens_word)[sentences]
    chunks = decoder.decode(numbers[words], tags, word_sentences, lambda places: piece_at(word_sentences, places) + 1)
    bounds = np.append(words, len(numbers)).astype(np.int32)
    return chunks._replace(first=bounds[chunks.first], stop=bounds[chunks.stop])


class TagScorer:
    """For a search that scores many taggings of one gold, and needs one figure for each."""

    def __init__(self, tags: Ints, names: list[str], sentences: Ints) -> None:
        self.names = names
        self.sentences = sentences
        self.tokens = len(tags)
        self.gold = self._decoded(tags)

    def _decoded(self, tags: Ints) -> Chunks:
        return Decoder("tags", False, quiet=True).decode(tags, self.names, self.sentences, lambda tokens: tokens)

    def score(self, tags: Ints) -> Score:
        gold, run = _condensed(self.gold, self._decoded(tags), self.tokens)
        alignment = _aligned(gold, run, self.tokens, "", DEFAULTS, ["category"])
        return tallies(judged(alignment, DEFAULTS), [CATEGORY])[CATEGORY.name].score()


def _aligned(
    gold: Entities, run: Entities, tokens: int, checksum: str, settings: Settings, measures: list[str] | None = None
) -> Alignment:
    """The two sides already share their tokens, so those serve as both text and words."""
    contest = load_contest("exact")
    header = Header(
        stage="align",
        gold=Source("gold", "tags", checksum, tokenised=True),
        run=Source("run", "tags"),
        contest=replace(contest, measures=measures or contest.measures),
        settings=settings.signed(),
    )
    texts = Texts("", ints([0, tokens + 1]), [Head("1")])
    return identify(Alignment(header, texts, gold, run, link_extents(gold, run), []))


def _entities(chunks: Chunks, rows: Ints | slice = slice(None)) -> Entities:
    first, stop = chunks.first[rows], chunks.stop[rows]
    plain = Entities.plain(first, stop, chunks.label[rows], chunks.labels, np.zeros(len(first), np.int8))
    return replace(plain, first=first, stop=stop, size=stop - first)


def _condensed(gold: Chunks, run: Chunks, tokens: int) -> tuple[Entities, Entities]:
    """For speed, one pair with equal extents stands for all that have its labels.

    One side's entities never overlap, so such a pair has no other link, and can be found before any is made.
    """
    gold_times, run_times = standing_for(gold.label, run.label, *_equal_extents(gold, run, tokens))
    return _standing(gold, gold_times), _standing(run, run_times)


def _equal_extents(gold: Chunks, run: Chunks, tokens: int) -> tuple[Ints, Ints]:
    """The gold's and the run's row of each pair that covers the same tokens."""
    nobody = len(run.first)  # one more row of the run, which ends at 0 and so equals nothing
    run_stop = np.append(run.stop, np.int32(0))
    run_starting_at = np.full(tokens, nobody, np.int32)
    run_starting_at[run.first] = np.arange(len(run.first), dtype=np.int32)
    partners = run_starting_at.take(gold.first)
    gold_rows = np.flatnonzero(run_stop.take(partners) == gold.stop)
    return gold_rows, partners[gold_rows].astype(np.intp)


def _standing(chunks: Chunks, times: Ints) -> Entities:
    """The entities that stand for at least one."""
    rows = np.flatnonzero(times > 0)
    return replace(_entities(chunks, rows), times=times[rows])


def _checksum(gold: Chunks) -> str:
    word = np.dtype("<u4")  # the same bytes on every machine
    label_codes = np.array([zlib.crc32(repr(labels).encode()) for labels in gold.labels], word)
    codes = gold.first.astype(word) * _START_FACTOR + gold.stop.astype(word) + label_codes[gold.label]
    return checksum(codes.astype(word, copy=False).tobytes())
