"""Move the run's entities onto the gold's text, and link them to the gold's."""

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Bools, Ints, ints, marked, piece_at
from harem.base.errors import InputError
from harem.base.wording import counted, excerpt
from harem.model.collection import Detail, Entities
from harem.model.documents import NO_ALT, UNPLACED, Anomaly
from harem.scoring.alignment import Alignment, Extraction
from harem.scoring.merging import merged, merged_within_readings, repeats, without_repeats
from harem.scoring.twins import with_twins_pooled
from harem.scoring.words import Words, extents
from harem.text.characters import Characters
from harem.text.moving.move import Moved, move
from harem.text.pairing.pair import nothing_in_common


def align(extraction: Extraction) -> Alignment:
    header, texts, gold = extraction.header, extraction.gold.texts, extraction.gold.entities
    letters = Characters(texts.text)
    run, moved = moved_run(extraction, letters)
    if len(moved.unrelated) == sum(head.in_run for head in texts.heads):
        raise nothing_in_common(header.gold.name, header.run.name)

    contest = header.contest
    words = Words(texts, letters, [gold, run], contest.extent, contest.stop_words)
    gold, run = words.measured(gold), words.measured(run)
    if len(texts.omitted):
        gold, run = _without_omitted(gold, run, texts.omitted, words)
    faults = extraction.anomalies + _text_anomalies(extraction, moved)
    gold, run = with_twins_pooled(gold, run)
    if contest.merge_equal_extents:
        gold, run = merged_within_readings(gold), merged(run)
    elif groups := repeats(gold):
        faults += _repeated_in_gold(extraction, gold, groups)
        gold, run = without_repeats(gold, run, groups)
    try:
        links = words.link(gold, run)
    except InputError as error:
        raise InputError(error.cause, header.run.name) from None

    gold, run = words.from_document_start(gold), words.from_document_start(run)
    alignment = Alignment(header, texts, gold, run, links, [])
    return alignment.after("align", anomalies=faults + _repeated_entities(alignment))


def moved_run(extraction: Extraction, letters: Characters) -> tuple[Entities, Moved]:
    """The run's entities on the gold's text."""
    gold, run_texts, run = extraction.gold, extraction.run.texts, extraction.run.entities
    # Gaps are moved as spans of their own, listed after the entities.
    gaps = np.array([gap for own in run.gaps().values() for gap in own], np.int64).reshape(-1, 2)
    spans = np.append(run.start, gaps[:, 0]), np.append(run.end, gaps[:, 1])
    tokenised = gold.source.tokenised and extraction.run.source.tokenised
    moved = move(gold.texts, letters, (gold.entities.start, gold.entities.end), run_texts, spans, tokenised)
    start, end = moved.start[: len(run)], moved.end[: len(run)]

    details = _with_moved_gaps(run, moved)
    for row in np.flatnonzero(start == end).tolist():  # the gold's text has no place for these
        detail = run.details[run.detail[row]]
        written = run_texts.text[run.start[row] : run.end[row]] or str(detail.attributes.get(UNPLACED, ""))
        details[row] = replace(detail, gaps=(), written=written)
    # All the readings of a run count, so its entities only remember that they were in an ALT.
    alt, reading = np.minimum(run.alt, 0), np.zeros_like(run.reading)
    run = replace(run.with_details(details), start=start, end=end, alt=alt, reading=reading)
    if moved.unrelated:
        unrelated = marked(ints(moved.unrelated), len(run_texts.heads))
        run = run.take(np.flatnonzero(~unrelated[gold.texts.document_at(start)]))
    return run.in_text_order(), moved


def _with_moved_gaps(run: Entities, moved: Moved) -> dict[int, Detail]:
    """New details for the discontinuous entities, by row."""
    details = {}
    first_gap = len(run)
    for row, old_gaps in run.gaps().items():
        own = slice(first_gap, first_gap + len(old_gaps))
        starts = (moved.start[own] - moved.start[row]).tolist()
        ends = (moved.end[own] - moved.start[row]).tolist()
        gaps = tuple((start, end) for start, end in zip(starts, ends, strict=True) if 0 <= start < end)
        details[row] = replace(run.details[run.detail[row]], gaps=gaps)
        first_gap = own.stop
    return details


def _without_omitted(gold: Entities, run: Entities, regions: Ints, words: Words) -> tuple[Entities, Entities]:
    """Entities inside an omitted region are dropped, and so are run entities that would link to one.

    A gold entity that only reaches into a region is scored, so whatever has its extent stays.
    """
    gold_dropped = _inside(gold.start, gold.end, regions)
    run_dropped = _inside(run.start, run.end, regions)
    links = words.link(words.measured(Entities.unlabelled(regions)), run)
    run_dropped[links.run] = True
    near = ~gold_dropped & np.isin(gold.first, np.append(gold.first[gold_dropped], run.first[run_dropped]))
    scored = set(map(tuple, extents(gold.take(np.flatnonzero(near))).T.tolist()))

    def without(entities: Entities, dropped: Bools) -> Entities:
        rows = np.flatnonzero(dropped)
        dropped[rows] = [tuple(extent) not in scored for extent in extents(entities.take(rows)).T.tolist()]
        return entities.take(np.flatnonzero(~dropped))

    return without(gold, gold_dropped), without(run, run_dropped)


def _inside(start: Ints, end: Ints, regions: Ints) -> Bools:
    """Whether each span lies wholly in a region.

    >>> _inside(ints([0, 3, 4]), ints([1, 5, 9]), np.array([[2, 6]])).tolist()
    [False, True, False]
    """
    regions = regions[np.argsort(regions[:, 0], kind="stable")]
    last_begun = piece_at(regions[:, 0], start)
    furthest_end = np.maximum.accumulate(regions[:, 1])
    return (last_begun >= 0) & (end <= furthest_end[last_begun])


def _repeated_in_gold(extraction: Extraction, gold: Entities, groups: list[list[int]]) -> list[Anomaly]:
    texts, anomalies = extraction.gold.texts, []
    for *_, row in groups:
        head = texts.heads[int(texts.document_at(gold.start[row]))]
        message = f"the gold gives “{excerpt(texts.text[gold.start[row] : gold.end[row]])}” twice, and it counts once"
        file = head.file or extraction.header.gold.name
        anomalies.append(Anomaly("repeated-entity", message, file, int(gold.line[row]), head.id))
    return anomalies


def _repeated_entities(alignment: Alignment) -> list[Anomaly]:
    """The run's entities that are the same as the one before."""
    run = alignment.run
    rows = 1 + np.flatnonzero((np.diff(run.start) == 0) & (np.diff(run.end) == 0))
    same = (run.label[rows] == run.label[rows - 1]) & (run.size[rows] == run.size[rows - 1])
    rows = rows[same & (run.size[rows] > 0) & (run.alt[rows] == NO_ALT)]
    message = "the run gives this entity twice, and the repeat counts against it"
    return alignment.anomalies_at("run", rows, "repeated-entity", [message] * len(rows))


def _text_anomalies(extraction: Extraction, moved: Moved) -> list[Anomaly]:
    def anomaly(document: int, kind: str, message: str) -> Anomaly:
        head = extraction.run.texts.heads[document]
        return Anomaly(kind, message, extraction.header.run.name, head.line, head.id)

    message = "the run's text shares under half of its words with the gold's, so the document counts as missing"
    anomalies = [anomaly(document, "different-text", message) for document in moved.unrelated]
    for change in moved.changes:
        if change.at_end and not change.run and any(map(str.isalnum, change.gold)):
            lost = counted(len(change.gold.split()), "token")
            message = f"the run ends {lost} early, before “{excerpt(change.gold)}”; the rest counts as missing"
            anomalies.append(anomaly(change.document, "cut-short", message))
            if change.places == 1:
                continue
        example = f"“{excerpt(change.gold)}” became “{excerpt(change.run)}”"
        message = f"the run changes the text in {counted(change.places, 'place')}; {example}"
        anomalies.append(anomaly(change.document, "changed-text", message))
    return anomalies
