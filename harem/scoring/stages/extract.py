"""Pair the run's documents with the gold's, and keep those that have a key."""

from msgspec.structs import replace

from harem.base.arrays import marked
from harem.base.errors import InputError
from harem.base.files import digest
from harem.base.wording import counted
from harem.model.collection import Collection, Head
from harem.model.documents import Anomaly
from harem.model.pieces import rearranged
from harem.scoring.alignment import Extraction
from harem.scoring.header import Header
from harem.scoring.measures.registry import check_measures
from harem.settings.contests import Contest, load_contest
from harem.settings.declared import Settings
from harem.text.pairing.pair import pair, with_the_golds_tokens
from harem.text.pairing.twice import refuse_two_annotations


def extract(gold: Collection, run: Collection, settings: Settings) -> Extraction:
    run, unknown = with_the_golds_tokens(gold, run)
    pieces, dropped = pair(gold, run)
    refuse_two_annotations(gold, run, pieces)
    if unknown:
        message = f"the run has a placeholder such as [UNK] for {counted(unknown, 'word')}"
        dropped.append(Anomaly("changed-text", message, run.source.name))
    found = marked(pieces.document, len(gold.texts.heads)).tolist()
    holders = dict(zip(pieces.document.tolist(), run.texts.document_at(pieces.start).tolist(), strict=True))
    heads = [replace(head, in_run=in_run) for head, in_run in zip(gold.texts.heads, found, strict=True)]
    lines = [run.texts.heads[holders[n]].line if n in holders else 0 for n in range(len(heads))]
    paired = rearranged(run.texts, pieces, [Head(head.id, line=n) for head, n in zip(heads, lines, strict=True)])

    # The run's anomalies follow their documents, which may have had other IDs, or none.
    new_ids = {run.texts.heads[holder].id: heads[number].id for number, holder in holders.items()}
    if len(new_ids) < len(holders) or len(pieces.start) > len(holders) or not gold.source.divided:
        # Records that share an ID as parts of one document are no fault.
        is_whole = len(pieces.start) >= len(run.texts.heads)
        faults = [anomaly for anomaly in run.anomalies if anomaly.kind != "repeated-document" or not is_whole]
        anomalies = [replace(anomaly, document="") for anomaly in faults]
    else:
        anomalies = [
            replace(anomaly, document=new_ids.get(anomaly.document, ""))
            for anomaly in run.anomalies
            if anomaly.document in new_ids or not anomaly.document or anomaly.kind == "lost-answer"
        ]
    if not len(gold.entities):
        anomalies.append(Anomaly("empty-gold", "the gold has no entity at all", gold.source.name))
    anomalies += [
        Anomaly("missing-document", "the run lacks this document", head.file or gold.source.name, head.line, head.id)
        for head in heads
        if not head.in_run
    ]
    with settings.checking("contest"):
        contest = _checked_contest(settings.contest or gold.source.contest)
    header = Header(
        stage="extract",
        gold=gold.source,
        run=run.source,
        contest=contest,
        settings=settings.signed(),
        metadata=digest([(head.genres, head.variety) for head in heads]),
    )
    return Extraction(
        header,
        Collection(gold.source, replace(gold.texts, heads=heads), gold.entities),
        Collection(run.source, paired.texts, paired.carry(run.entities)[0]),
        [*gold.anomalies, *anomalies, *dropped],
    )


def _checked_contest(name: str) -> Contest:
    contest = load_contest(name)
    try:
        check_measures(contest)
    except InputError as error:
        raise InputError(error.cause, name) from None
    return contest
