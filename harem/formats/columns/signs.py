"""Whether a text is in columns, as its opening lines tell."""

import re
from collections import Counter

from harem.formats.columns.headings import names_token_and_tag
from harem.formats.dialect import OPENING
from harem.model.schemes import TAG

_NOT_A_ROW = re.compile(r'"\s*[\]}][\]}\s,]*$|[^\s<>]</\w+>.*\s\S+\s')
_BETWEEN = re.compile(r"[\s,;]")


def _sample(text: str) -> list[str]:
    lines = text[:OPENING].lstrip().split("\n", 400)[:400]
    lines = [line for line in lines if line.strip(' \t,;"') and not line.startswith("#")]
    # Titles and a header may stand above the first row.
    first = next((number for number, line in enumerate(lines[:10]) if _has_tag(line)), 0)
    return lines[first:] if len(lines) - first >= first else lines


def _has_tag(line: str) -> bool:
    return any(TAG.fullmatch(field.strip('"')) for field in _BETWEEN.split(line)[1:])


def may_be_columns(text: str) -> bool:
    return ends_in_tags(text, 0.7) or in_columns(text)


def ends_in_tags(text: str, share: float) -> bool:
    """Whether most lines end in a tag, and not in JSON that holds one, or in an `e-mail` after some markup."""
    lines = _sample(text)
    ends = [_BETWEEN.split(line.rstrip(" \t,;")) for line in lines if not _NOT_A_ROW.search(line)]
    return sum(len(end) > 1 and bool(TAG.fullmatch(end[-1].strip('"'))) for end in ends) > share * len(lines)


def in_columns(text: str) -> bool:
    """Whether the lines have the same number of fields, as prose does not."""
    lines = _sample(text)
    for separator in "\t", None, ";", ",":
        if counts := Counter(len(line.split(separator)) for line in lines).most_common(1):
            width, count = counts[0]
            tagged = any(TAG.fullmatch(field.strip('"')) for line in lines for field in line.split(separator))
            tagged = tagged or names_token_and_tag([field.strip('"') for field in lines[0].split(separator)])
            short = separator in ("\t", None) and len(lines) > 1 and (separator or width < 4)
            if width > 1 and count >= 0.7 * len(lines) and (short or (tagged and len(lines) > 1)):
                return True
    return False
