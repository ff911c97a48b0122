"""Short ways to write golds and runs, and to read scores."""

import re
import sys
from pathlib import Path

import harem
from harem.formats.file import read_data
from harem.formats.request import Request
from harem.settings.declared import DEFAULTS

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests/cases"
BIN = Path(sys.executable).parent
GOLD = ROOT / "gold/sample.txt"
GOOD, REWRITTEN, WEAK = (ROOT / f"runs/sample-{name}.txt" for name in ("good", "rewritten", "weak"))
TRACKS = ROOT / "gold/sample-tracks.xml", ROOT / "runs/sample-tracks.xml"


def xml(*texts):
    """`[words:LOCAL/HUMANO+OBRA MORF=M,S]` is an entity, `{one|other}` an ALT, and `~words~` is omitted."""

    def entity(found):
        labels, *more = found[2].split(" ")
        paths = [[*label.split("/"), "", ""] for label in labels.split("+")]
        lists = {name: "¦".join(path[n] for path in paths) for n, name in enumerate(("CATEG", "TIPO", "SUBTIPO"))}
        attributes = {name: value for name, value in lists.items() if value.strip("¦")} | dict(
            each.split("=") for each in more
        )
        return (
            "<EM"
            + "".join(f' {name}="{value.replace(";", " ")}"' for name, value in attributes.items())
            + f">{found[1]}</EM>"
        )

    documents = []
    for number, text in enumerate(texts, 1):
        while (changed := re.sub(r"\[([^\[\]:]*):([^\[\]]*)\]", entity, text)) != text:
            text = changed
        text = (
            re.sub(r"~(.*?)~", r"<OMITIDO>\1</OMITIDO>", text)
            .replace("{", "<ALT>")
            .replace("}", "</ALT>")
            .replace("¦", "|")
        )
        documents.append(f'<DOC DOCID="d{number}">{text}</DOC>\n')
    return f"<colHAREM>\n{''.join(documents)}</colHAREM>\n"


def documents(*texts):
    return read_data(xml(*texts).encode(), Request("text", DEFAULTS, "gold")).documents()


def scored(gold, run, contest="harem1", **settings):
    sides = (documents(*([side] if isinstance(side, str) else side)) for side in (gold, run))
    return harem.evaluate(*sides, contest=contest, **settings)


def counts(result, measure="category"):
    """The score, the gold's total and the run's."""
    score = result.measures[measure]
    return score.run_score, score.gold_total, score.run_total


def imperfect(result):
    """The counts of each measure on which precision, recall or F is neither 1 nor undefined."""
    measures = result.measures.items()
    return {name: counts(result, name) for name, each in measures if {each.precision, each.recall, each.f} - {1, None}}


def kinds(result):
    return [anomaly.kind for anomaly in result.anomalies]


def columns(*sentences, separator="\t"):
    """A sentence is written `Ana/B-PER saiu/O`."""
    return "\n".join(
        "".join(separator.join(token.split("/")) + "\n" for token in sentence.split()) for sentence in sentences
    )


def entities(documents):
    return [
        [("".join(each.text[entity.start : entity.end].split()), entity.labels) for entity in each.entities]
        for each in documents
    ]
