"""A page as one HTML file that needs no network."""

import base64
import hashlib
import re
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

from harem.base import tables
from harem.report import drawing
from harem.report.page import Page

TEMPLATES = Path(__file__).parent / "templates"


def _data(value: Any) -> Markup:
    """JSON for a script element. With no `<` in it, no text can close the element."""
    return Markup(msgspec.json.encode(value).decode().replace("<", "\\u003c"))


def _anchor(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower())


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "data": _data,
        "anchor": _anchor,
        "shown": tables.shown,
        "kind": lambda block: type(block).__name__,
        "points": lambda points: " ".join(f"{x:g},{y:g}" for x, y in points),
    }
    return environment.get_template("page.html")


_PAGE = _template()


def as_html(page: Page) -> str:
    style, *scripts = ((TEMPLATES / name).read_text("utf-8") for name in ("report.css", "listing.js", "documents.js"))
    script = "\n".join(scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _PAGE.render(page=page, style=Markup(style), script=Markup(script), digest=digest, width=drawing.WIDTH)
