"""Telling a format from the start of a text, without loading its reader."""

import re
from collections import Counter

from harem.settings import Settings

_SAMPLE = 100_000
TAG = re.compile(r"[O_]|[BIESLUMbieslum]-.+")
"""A tag of a tag scheme."""
_NOT_A_ROW = re.compile(r'"\s*[\]}][\]}\s,]*$|[^\s<>]</\w+>.*\s\S+\s')
_BETWEEN = re.compile(r"[\s,;]")
_SIDES = {
    "gold": {"gold", "true", "truth", "reference"},
    "run": {"pred", "preds", "predicted", "prediction", "predictions", "system", "run"},
}


def names_side(name: str, role: str) -> bool:
    """Whether a heading or a JSON key says that it holds the gold's annotation, or the run's."""
    return not _SIDES[role].isdisjoint(re.split("[_ .-]", name.lower()))


def recognise(text: str, settings: Settings, role: str = "gold") -> str:
    """The name of the text's format, or nothing."""
    start = text[:_SAMPLE].lstrip()
    if start[:1] in "[{" and re.match(r'\[\s*(\[\s*)*[{"\]]|\{\s*["}]', start) and not _tagged_lines(start, 0.9):
        return "answers" if re.search(r'"(?:response|completion)"\s*:', start, re.I) and role == "run" else "json"
    if "<" in start:
        if _harem2(start):
            return "harem2"
        if re.search(r"<DOCID\s*>", start, re.I) and re.search(r"<(?:TEXTO|GENERO)\s*>", start, re.I):
            return "harem1"
    if _tagged_lines(start, 0.7):
        return "columns"
    if re.match(r"T\d+\t\S+ \d+ \d+", start):
        return "brat"
    if re.search(r"</[A-Za-z_][\w|.:-]*\s*>|<(?:b_)?(?:ENAMEX|TIMEX|NUMEX|DOC)\b", text, re.I):
        return "inline"
    if _in_columns(start) and not settings.markup:
        return "columns"
    return "inline" if settings.markup else ""


def _harem2(start: str) -> bool:
    return bool(re.search(r"<DOC\s[^<>]*\bDOCID\s*=|<colHAREM\b", start, re.I))


def _sample(start: str) -> list[str]:
    lines = start.split("\n", 400)[:400]
    return [line for line in lines if line.strip(' \t,;"') and not line.startswith("#")]


def _tagged_lines(start: str, share: float) -> bool:
    """Whether most lines end in a tag, and not in JSON that holds one, or in an `e-mail` after some markup."""
    lines = _sample(start)
    ends = [_BETWEEN.split(line.rstrip(" \t,;")) for line in lines if not _NOT_A_ROW.search(line)]
    return sum(len(end) > 1 and bool(TAG.fullmatch(end[-1].strip('"'))) for end in ends) > share * len(lines)


def _in_columns(start: str) -> bool:
    """Whether the lines have the same number of fields, as prose does not."""
    lines = _sample(start)
    for separator in "\t", None, ";", ",":
        if counts := Counter(len(line.split(separator)) for line in lines).most_common(1):
            width, count = counts[0]
            tagged = any(
                TAG.fullmatch(field.strip('"')) for line in lines for field in line.split(separator)[width > 2 :]
            )
            short = separator in ("\t", None) and len(lines) > 1 and (separator or width < 4)
            if width > 1 and count >= 0.7 * len(lines) and (short or (tagged and len(lines) > 1)):
                return True
    return False
