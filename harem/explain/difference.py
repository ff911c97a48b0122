"""What a new run fixed and what it broke."""

from msgspec import Struct

from harem.base.tables import Cell, Figure, Table, change, percent
from harem.base.wording import counted
from harem.explain import statistics
from harem.explain.comparison import check_same_documents
from harem.explain.occurrences import Described, Occurrences, listing_table
from harem.formats import reading
from harem.formats.reading import Input
from harem.model.source import Account
from harem.scoring import summary
from harem.scoring.pipeline import aligned, judged
from harem.scoring.stages.extract import extract
from harem.scoring.stages.score import score
from harem.settings.declared import Settings


class Shift(Struct):
    old: float | None
    new: float | None
    change: float | None
    p: float


class Difference(Struct):
    signature: str
    lead: str
    measures: dict[str, dict[str, Shift]]
    """For each measure: precision, recall and F."""
    fixed: list[Described]
    """As the old run had them wrong."""
    broken: list[Described]
    warnings: list[str]
    inputs: dict[str, Account]

    def tables(self, limit: int) -> list[Table]:
        rows: list[list[Cell]] = [
            [
                name,
                {"f": "F"}.get(ratio, ratio),
                percent(own.old),
                percent(own.new),
                change(own.change),
                Figure(own.p, statistics.show_p(own.p)),
            ]
            for name, shifts in self.measures.items()
            for ratio, own in shifts.items()
            if name == self.lead or ratio == "f"
        ]
        note = "p is two-sided, by paired approximate randomisation, and not corrected for the number of rows."
        found = [Table("", ("Measure", "", "Old", "New", "Change", "p"), rows, note)]
        for title, own in (
            ("Broken: {:,}, as the new run has them", self.broken),
            ("Fixed: {:,}, as the old run had them", self.fixed),
        ):
            found.append(listing_table(own[: limit or None], len(own), title.format(len(own))))
        return found


def difference(gold: Input, old: Input, new: Input, settings: Settings) -> Difference:
    key = reading.read_gold(gold, settings)
    sides = [
        judged(aligned(extract(key, reading.read_run(run, key, settings), settings)), settings) for run in (old, new)
    ]
    before, after = results = [score(alignment) for alignment in sides]
    check_same_documents(before, after)
    names = [
        name
        for name, own in after.measures.items()
        if name in before.measures and (own.f is not None or name == after.lead)
    ]
    rows = [statistics.unit_tallies(alignment, names) for alignment in sides]
    measures: dict[str, dict[str, Shift]] = {name: {} for name in names}
    for name in names:
        for ratio, p in statistics.paired_test(rows[0][name], rows[1][name]).items():
            a, b = (getattr(result.measures[name], ratio) for result in results)
            measures[name][ratio] = Shift(a, b, None if a is None or b is None else round(b - a, 12), p)
    was, now = map(Occurrences, sides)
    fixed, broken = (
        [own.described(each) for each in own.errors_outside(other.error_sites())]
        for own, other in ((was, now), (now, was))
    )
    warnings = [
        f"{result.run}: {line}"
        for result in results
        for line in (*result.advice, *summary.anomaly_brief(result.anomalies))
    ]
    differing = statistics.differing_units(rows[0][after.lead], rows[1][after.lead])
    if differing and statistics.least_p(differing) >= statistics.LEVEL:
        units = counted(len(rows[0][after.lead]), statistics.unit_name(sides[0]))
        warnings.insert(0, f"No test can tell these runs apart: they differ in only {differing} of the gold's {units}.")
    inputs = {"gold": after.inputs["gold"], "old": before.inputs["run"], "new": after.inputs["run"]}
    return Difference(after.signature, after.lead, measures, fixed, broken, warnings, inputs)
