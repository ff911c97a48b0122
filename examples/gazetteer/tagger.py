"""A small tagger: names from a gazetteer, and years and sums by pattern. Text in, tagged text out."""

import re
import sys
from html import escape
from pathlib import Path

PATTERNS = {"TEMPO": r"(?:1\d|20)\d\d|\d+h\d*", "VALOR": r"\d+ (?:mil )?euros|R\$ \d+|\d+%"}


def main() -> None:
    names: dict[str, list[str]] = {}
    for line in Path(__file__).with_name("gazetteer.tsv").read_text("utf-8").splitlines():
        name, category = line.split("\t")
        names.setdefault(category, []).append(re.escape(name))
    patterns = {category: "|".join(sorted(own, key=len, reverse=True)) for category, own in names.items()} | PATTERNS
    entity = re.compile(r"(?<!\w)(?:{})(?!\w)".format("|".join(f"(?P<{key}>{own})" for key, own in patterns.items())))
    text = escape(sys.stdin.buffer.read().decode(), quote=False)
    sys.stdout.buffer.write(
        entity.sub(lambda found: f"<{found.lastgroup}>{found[0]}</{found.lastgroup}>", text).encode()
    )


if __name__ == "__main__":
    main()
