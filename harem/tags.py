"""Scoring lists of tags, as a training loop has them."""

import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import numpy as np
from msgspec.structs import replace

from harem.alignment import Alignment, standing_for
from harem.arrays import Ints, holders, ints, numbered, numbered_small, offsets
from harem.collection import Entities, Head, Texts
from harem.contests import load_contest
from harem.errors import InputError
from harem.files import checksum
from harem.formats.strings import Strings
from harem.header import Header, Source
from harem.mapping import read_mapping
from harem.pipeline import judged, without_collector
from harem.result import Result, Score
from harem.schemes import Chunks, Decoder
from harem.settings import DEFAULTS, Settings, gather
from harem.stages.align import link_extents
from harem.stages.identify import identify
from harem.stages.score import score
from harem.tally import score_of, tallies

_MANY = 100_000
"""Tags, beyond which they no longer fit the processor's cache."""
_SETTINGS = ("categories", "inventory", "mapping", "partial", "relative", "repair", "scheme")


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
    with without_collector():
        (ours, gold_tags, sizes), (theirs, run_tags, run_sizes) = _flat(gold, "gold"), _flat(run, "run")
        _check_lengths(sizes, run_sizes)
        sentences = offsets(sizes)
        if ignore in gold_tags:
            real = ours != gold_tags.index(ignore)
            ours, theirs, sentences = ours[real], theirs[real], offsets(real)[sentences]
        decoder = Decoder("gold", False, options.repair or "lenient", options.scheme or "", unit="sentence")

        def sentence_of(tokens: Ints) -> Ints:
            return holders(sentences, tokens) + 1

        def decoded(decoder: Decoder, numbers: Ints, tags: list[Any]) -> Chunks:
            return decoder.decode(numbers, _named(tags, names, ignore, decoder.file, numbers), sentences, sentence_of)

        a = decoded(decoder, ours, gold_tags)
        b = decoded(decoder._replace(file="run", is_run=True, golds=a.scheme), theirs, run_tags)
        if _needs_each(options):
            sides = replace(_entities(a), line=sentence_of(a.first)), replace(_entities(b), line=sentence_of(b.first))
        else:
            sides = _condensed(a, b, len(ours))
        alignment = _aligned(*sides, len(ours), _checksum(a), options)
        return score(judged(replace(alignment, anomalies=a.anomalies + b.anomalies), options))


class TagScorer:
    """For a search that scores many taggings of one gold, and needs one figure for each."""

    def __init__(self, tags: Ints, names: list[str], sentences: Ints) -> None:
        self.names, self.sentences, self.size = names, sentences, len(tags)
        self.gold = self._decoded(tags)

    def _decoded(self, tags: Ints) -> Chunks:
        return Decoder("tags", False, quiet=True).decode(tags, self.names, self.sentences, lambda tokens: tokens)

    def score(self, tags: Ints) -> Score:
        sides = _condensed(self.gold, self._decoded(tags), self.size)
        alignment = _aligned(*sides, self.size, "", DEFAULTS, ["category"])
        return score_of(tallies(judged(alignment, DEFAULTS), ["category"])["category"])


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


def _needs_each(settings: Settings) -> bool:
    """A sequence matches by its members' neighbours, and each label outside an inventory is an anomaly."""
    aliases = read_mapping(settings.mapping).alias if settings.mapping else []
    return bool(settings.inventory) or any(len(alias.gold + alias.run) > 2 for alias in aliases)


def _condensed(gold: Chunks, run: Chunks, tokens: int) -> tuple[Entities, Entities]:
    """One side's entities never overlap, so pairs with equal extents are isolated, and can go before any is linked."""
    opening = np.full(tokens, -1, np.int32)
    opening[run.first] = np.arange(len(run.first), dtype=np.int32)
    partners = opening.take(gold.first)
    g = np.flatnonzero(np.append(run.stop, np.int32(0)).take(partners) == gold.stop)
    ours, theirs = standing_for(gold.label, run.label, g, partners[g].astype(np.intp))

    def left(chunks: Chunks, times: Ints) -> Entities:
        rows = np.flatnonzero(times > 0)
        return replace(_entities(chunks, rows), times=times[rows])

    return left(gold, ours), left(run, theirs)


def _checksum(gold: Chunks) -> str:
    codes = np.array([zlib.crc32(repr(labels).encode()) for labels in gold.labels], "<u4")
    return checksum(
        (gold.first.astype("<u4") * 1_000_003 + gold.stop.astype("<u4") + codes[gold.label])
        .astype("<u4", copy=False)
        .tobytes()
    )


def _flat(sentences: Any, side: str) -> tuple[Ints, list[Any], Ints]:
    """Each token's tag as a place among the distinct tags, and the sentences' lengths."""
    if hasattr(sentences, "__array__") and (array := np.asarray(sentences)).dtype.kind in "iuU":
        if array.ndim > 2:
            raise InputError(f"the {side} has {array.ndim} dimensions; if these are logits, pass their argmax(-1)")
        array = np.atleast_2d(array)
        sizes = np.full(len(array), array.shape[1])
        if array.dtype.kind != "U" and array.size and (high := int(array.max())) - (low := int(array.min())) < 1 << 16:
            return array.ravel().astype(np.int64) - low, list(range(low, high + 1)), sizes
        return *numbered(array.ravel().tolist(), array.size), sizes
    try:
        rows = list(sentences)
        if rows and (isinstance(rows[0], str) or not hasattr(rows[0], "__len__")):
            rows = [rows]  # one sentence
        if rows and hasattr(rows[0], "tolist"):
            rows = [np.asarray(row).tolist() for row in rows]
        sizes = np.fromiter(map(len, rows), np.int64, len(rows))
        return *_numbered(rows, int(sizes.sum())), sizes
    except TypeError:
        raise InputError(
            f"the {side} must be sentences of tags or label IDs; if these are logits, pass their argmax(-1)"
        ) from None


def _numbered(rows: list[Any], size: int) -> tuple[Ints, list[Any]]:
    """Tags read from a file are each an object, all over memory: joining those is faster than looking each up."""
    if size > _MANY and len(set(map(id, islice(chain.from_iterable(rows), 1000)))) > 250:
        with suppress(TypeError):  # label IDs
            tags = Strings.of(list(map("\n".join, filter(len, rows))))
            if len(tags.pieces) == size and b"\0" not in tags.data:
                return tags.numbered()
    return numbered_small(lambda: chain.from_iterable(rows))


def _check_lengths(gold: Ints, run: Ints) -> None:
    shared = min(len(gold), len(run))
    if len(differing := np.flatnonzero(gold[:shared] != run[:shared])):
        n = differing[0]
        raise InputError(f"sentence {n + 1} (index {n}) has {gold[n]} tags in the gold and {run[n]} in the run")
    if len(gold) != len(run):
        lacking = "run" if len(run) < len(gold) else "gold"
        raise InputError(
            f"the {lacking} lacks sentence {shared + 1} (index {shared}): the gold has {len(gold)} and the "
            f"run {len(run)}"
        )


def _named(
    tags: list[Any], names: Sequence[str] | Mapping[Any, Any] | None, ignore: object, side: str, numbers: Ints
) -> list[str]:
    if all(isinstance(tag, str) for tag in tags):
        return ["O" if tag == ignore else tag for tag in tags]
    if isinstance(names, Mapping) and all(isinstance(value, int) for value in names.values()):  # a label2id
        names = {int(number): str(name) for name, number in names.items()}
    table = (
        {int(key): name for key, name in names.items()}
        if isinstance(names, Mapping)
        else dict(enumerate(() if names is None else names))
    )
    used = np.bincount(numbers, minlength=len(tags)) > 0
    for tag in (tag for tag, is_used in zip(tags, used, strict=True) if is_used):
        if not isinstance(tag, str) and tag != ignore and tag not in table:
            hint = f"is not among the {len(table)} names" if table else "is not a tag; for label IDs, pass names=[…]"
            raise InputError(f"{tag!r} in the {side} {hint}")
    return ["O" if tag == ignore else tag if isinstance(tag, str) else str(table.get(tag, "O")) for tag in tags]
