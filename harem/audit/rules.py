"""Rules and tables of tags, which apply to a whole corpus."""

from typing import NamedTuple

from harem.audit.mending import Changes
from harem.audit.misreading import refuse_misread
from harem.audit.sheets import FORMULA_SIGNS, Rows, readings
from harem.base.arrays import numbered
from harem.base.errors import InputError
from harem.base.files import PathLike
from harem.formats.tagged import Tagged

_ANY = ("", "*")


class Rule(NamedTuple):
    line: int
    word: str
    tag: str
    new: str


def _condition(cell: str) -> str:
    """What a rule's cell asks for; empty for anything. `'*` is a real asterisk."""
    if cell in _ANY:
        return ""
    if cell[1:].startswith(("*", *FORMULA_SIGNS)):
        return cell.removeprefix("'")
    return cell


def read_rules(path: PathLike, corpus: Tagged, reverse: bool = False) -> list[Rule]:
    """A row with no word is for every word, and one with no tag for every tag."""
    known = {*corpus.words, *map(str.lower, corpus.words), *corpus.tags}

    def matches(rows: Rows) -> int:
        return sum(row[key] in known for _, row in rows for key in ("token", "tag", "new"))

    rules = []
    for line, row in max(readings(path, ("tag", "new"), ("token",), corpus.decoded.encoding), key=matches):
        word, tag = _condition(row["token"]), _condition(row["tag"])
        if not row["new"] or not (word or tag) or (reverse and not tag):
            raise InputError(
                "a row needs the new tag, and " + ("the old one" if reverse else "a word or the old tag"), path, line
            )
        rules.append(Rule(line, word, row["new"], tag) if reverse else Rule(line, word, tag, row["new"]))
    seen: dict[tuple[str, str], Rule] = {}
    for rule in rules:
        if (other := seen.setdefault((rule.word, rule.tag), rule)).new != rule.new:
            cause = (
                f"{rule.tag} came from both {other.new} and {rule.new}, which cannot be undone"
                if reverse
                else f"line {other.line} says otherwise"
            )
            raise InputError(cause, path, rule.line)
    refuse_misread(
        {cell: rule.line for rule in rules for cell in (rule.word, rule.tag) if cell not in known}, corpus, path
    )
    return rules


def by_rules(corpus: Tagged, rules: list[Rule], tags: list[str]) -> tuple[Changes, list[Rule]]:
    """What the rules change, and those that match no token.

    The most particular rule wins, and no rule sees another's result. A word in lower case matches any case.
    """
    table = {(rule.word, rule.tag): rule for rule in rules}
    idle = dict(table)
    numbers, pairs = numbered(zip(corpus.word.tolist(), tags, strict=True))
    winners = []
    for number, tag in pairs:
        word = corpus.words[number]
        keys = (word, tag), (word.lower(), tag), (word, ""), (word.lower(), ""), ("", tag)
        matches = [key for key in keys if key in table]
        winners.append(table[matches[0]] if matches else None)
        for key in matches:
            idle.pop(key, None)
    changes = Changes()
    for token, number in enumerate(numbers.tolist()):
        if (rule := winners[number]) and rule.new != tags[token]:
            (changes.particular if rule.word else changes.general)[token] = rule.new
    return changes, list(idle.values())
