"""A shell command as the tagger."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.files import digest
from harem.base.shell import Command, CommandFailed
from harem.base.wording import excerpt
from harem.formats.answers.offsets import document_of, settled_answers
from harem.formats.plausibility.standoff import Standoff
from harem.model.collection import Collection
from harem.model.documents import Document
from harem.scoring.stages.extract import extract
from harem.settings.declared import Settings
from harem.tagging.output import read_only_output, read_output
from harem.text.units import unit_texts

T = TypeVar("T")


def raw_text(gold: Collection) -> str:
    """Documents with a blank line between them, or sentences one to a line."""
    return ("\n\n" if gold.source.divided else "\n").join(text.strip() for text in unit_texts(gold).values()) + "\n"


def tag_text(command: Command, id: str, text: str, settings: Settings) -> Collection:
    return _called(command, id, text, lambda printed: read_only_output(printed, text, settings))


def _called(command: Command, id: str, text: str, read: Callable[[bytes], T], stop: threading.Event | None = None) -> T:
    what = f"the tagger failed on {(id and 'document ' + id) or 'the text'}"
    printed = command.run(what, text.encode(), variables={"HAREM_DOCUMENT": id}, stop=stop)
    try:
        return read(printed)
    except InputError as error:
        place = f", at line {error.line}" if error.line else ""
        raise CommandFailed(
            f"{what}: its output cannot be read{place}: {error.cause}", excerpt(printed.decode(errors="replace"), 300)
        ) from None


def tag_at_once(gold: Collection, command: Command, settings: Settings) -> list[Document]:
    """One call for the whole text, whose output is cut back into the gold's documents."""
    output = tag_text(command, "", raw_text(gold), settings)
    paired = extract(gold, replace(output, source=replace(output.source, named=False)), settings)
    named = replace(paired.run, source=replace(paired.run.source, named=gold.source.named, contest=""))
    documents = [each for each, head in zip(named.documents(), paired.gold.texts.heads, strict=True) if head.in_run]
    documents[0].faults = [(each.kind, each.message) for each in paired.anomalies if each.file == output.source.name]
    return documents


class Finished:
    """The documents of an earlier try, in a file that grows by a line for each. Another command's are not used."""

    def __init__(self, path: Path | None, command: Command, settings: Settings, resume: bool = False) -> None:
        if path and not resume:  # the tagger may have been mended since
            path.unlink(missing_ok=True)
        self.path, self.made_by = path, (command.line, settings.early().given())
        self.documents: dict[str, Document | Standoff] = {}
        for line in path.read_bytes().split(b"\n") if path and path.exists() else ():
            with suppress(msgspec.MsgspecError, UnicodeError):  # the line that a kill cut short
                key, document, is_bare = msgspec.json.decode(line, type=tuple[str, Document, bool])
                self.documents[key] = Standoff(document, {}) if is_bare else document

    def key(self, id: str, text: str) -> str:
        return digest([self.made_by, id, text], 32)

    def waiting(self, texts: dict[str, str]) -> list[str]:
        return [id for id, text in texts.items() if self.key(id, text) not in self.documents]

    def add(self, text: str, output: Document | Standoff) -> None:
        document = document_of(output)
        self.documents[key := self.key(document.id, text)] = output
        if self.path:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(b"\n" + msgspec.json.encode([key, document, isinstance(output, Standoff)]))


def tag_each(
    gold: Collection,
    command: Command,
    settings: Settings,
    jobs: int = 1,
    finished: Finished | None = None,
    advance: Callable[[int, int], None] = lambda done, total: None,
) -> list[Document]:
    """One call for each document. After a failure, calls under way may finish, and no more begin."""
    texts, finished = unit_texts(gold), finished or Finished(None, command, settings)
    waiting = finished.waiting(texts)
    stop, failed = threading.Event(), threading.Event()

    def tag(id: str) -> Document | Standoff | None:
        if failed.is_set() or stop.is_set():
            return None
        text = texts[id]
        if not text.strip():
            return Document(id, text)
        try:
            output = _called(command, id, text, lambda printed: read_output(printed, text, settings), stop)
        except BaseException:
            failed.set()
            raise
        document_of(output).id = id
        return output

    done, failure = len(texts) - len(waiting), None
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for future in as_completed([pool.submit(tag, id) for id in waiting]):
                failure = failure or future.exception()
                if not future.exception() and (output := future.result()):
                    finished.add(texts[document_of(output).id], output)
                    advance(done := done + 1, len(texts))
        finally:
            stop.set()
    if isinstance(failure, CommandFailed) and finished.path and done:
        kept = f"{done:,} of {len(texts):,} texts were done; if the tagger stays as it is, --resume goes on from there"
        raise CommandFailed(f"{failure.cause} ({kept})", failure.log)
    if failure:
        raise failure
    return settled_answers([finished.documents[finished.key(id, text)] for id, text in texts.items()])
