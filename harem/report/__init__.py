"""Reports: each is described once, as a page of blocks, and drawn as HTML and as PDF."""

from collections.abc import Callable
from pathlib import Path

from harem.base.files import PathLike, write
from harem.report.page import Page


def drawer_for(path: PathLike) -> Callable[[Page], bytes | str]:
    """PDF for a path that ends in .pdf, and HTML for any other. Each loads a heavy library."""
    if Path(path).suffix.lower() == ".pdf":
        from harem.report.pdf import as_pdf

        return as_pdf
    from harem.report.html import as_html

    return as_html


def write_report(page: Page, *paths: PathLike) -> None:
    for path in paths:
        write(path, drawer_for(path)(page))
