"""Help with a mistake that only the workspace can explain."""

from collections.abc import Iterator
from contextlib import contextmanager

from harem.errors import InputError, NothingInCommon


@contextmanager
def naming_other_golds(run: str | None) -> Iterator[None]:
    """If a run does not fit its gold, say which collections in `gold/` it does fit."""
    try:
        yield
    except NothingInCommon as error:
        from pathlib import Path

        from harem.pipeline import aligned, extracted
        from harem.settings import Settings
        from harem.workspace import collections_in

        fitting = []
        for gold in collections_in(Path("gold")) if run and Path(run).exists() else ():
            try:
                aligned(extracted(gold, run, Settings()))
                fitting.append(f"{gold} (GOLD={gold.stem})")
            except InputError:
                continue
        raise InputError(
            error.cause + (f"; it does match {', '.join(fitting)}" if fitting else ""), error.file
        ) from None
