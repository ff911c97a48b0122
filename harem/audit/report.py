"""The report on an audit."""

from pathlib import Path

import msgspec

from harem.audit.consistency import Suspect
from harem.audit.cross_validation import Audit
from harem.audit.lexicon import Lexicon
from harem.audit.sheets import suspects_sheet
from harem.base.editable import free_name, write_editable
from harem.base.files import write
from harem.base.tables import Figure, percent
from harem.base.wording import Context, counted
from harem.report import write_report
from harem.report.page import Alert, Block, Listing, Matrix, Page, Section, Tile, Tiles

_MOST, _MATRIX = 5000, 50


def _listing(title: str, suspects: list[Suspect]) -> Listing:
    columns = ("Rank", "Line", "Token", "Tag", "Suggested", "Score", "Context")
    rows: list[list[str | float | Context]] = [
        [rank, str(each.line), each.token, each.tag, each.suggestion, round(each.score, 1), each.context]
        for rank, each in enumerate(suspects[:_MOST], 1)
    ]
    cells = [[(each.tag, each.suggestion)] for each in suspects[:_MOST]]
    return Listing(title, "The likeliest first", columns, rows, len(suspects), ("Tag", "Suggested"), cells, on_paper=50)


def warnings(audit: Audit) -> list[str]:
    foreign = audit.lexicon.foreign_tags if audit.lexicon else []
    if not foreign:
        return []
    return [
        f"No entry of the dictionary has these tags of the corpus: {' '.join(foreign)}. If the tag sets "
        "differ, harem correct --map reconciles them."
    ]


def page(audit: Audit) -> Page:
    lists = audit.lists()
    tiles = [
        Tile("Accuracy", percent(audit.accuracy).text, counted(audit.tokens, "token")),
        *(
            Tile(f"On {name} words", percent(own.accuracy).text, counted(own.tokens, "token"))
            for name, own in (("known", audit.known), ("unknown", audit.unknown))
        ),
        Tile("Suspects", f"{len(audit.suspects):,}", "ranked below"),
    ]
    opens = "" if audit.suspects is audit.entities else next(iter(lists))
    note = "Tags are in order of frequency, and shading is the share of the row."
    if opens:
        note += " A cell opens its suspects, which may be fewer than its errors."
    sections = [
        Section("", [Tiles(tiles), *map(Alert, warnings(audit))]),
        *(Section(title, [_listing(title, suspects)]) for title, suspects in lists.items()),
        Section(
            "Confusions",
            [
                Matrix("The corpus against the tagger", audit.matrix().within(_MATRIX), note, opens),
                audit.error_table(30),
            ],
        ),
    ]
    if audit.lexicon:
        blocks: list[Block] = [
            Listing(
                table.title,
                table.title,
                table.columns,
                [[cell.value or 0 if isinstance(cell, Figure) else cell for cell in row] for row in table.rows[:_MOST]],
                len(table.rows),
                ("Tag",),
                on_paper=20,
            )
            for table in audit.lexicon.tables()
        ]
        sections.append(Section("Dictionary", blocks))
    subtitle = f"{audit.inputs['corpus']} · {audit.folds}-fold cross-validation with {audit.tagger}"
    return Page(f"Audit of {audit.subject}", subtitle, sections)


def write_audit(audit: Audit, rows: list[Suspect], lexicon: Lexicon | None, folder: Path) -> list[Path]:
    """A sheet or a dictionary that someone has edited, or that was read, is kept: the new one takes a free name."""
    wanted = {"suspects.tsv": suspects_sheet(rows, audit.column, str(audit.inputs["corpus"]))}
    if lexicon and audit.lexicon:
        wanted["additions.dic"] = lexicon.additions(audit.lexicon)
    editable = {free_name(folder, name, content): content for name, content in wanted.items()}
    write_editable(folder, editable)
    write(figures := folder / "audit.json", msgspec.json.encode(audit))
    write_report(page(audit), *(reports := [folder / "audit.html", folder / "audit.pdf"]))
    return [*reports, *(folder / name for name in editable), figures]
