"""The history: one SQLite file with a record for each target of each cycle."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from harem.base.errors import InputError
from harem.base.files import PathLike
from harem.history.secrets import without_secrets
from harem.model.documents import Anomaly
from harem.scoring.scores import unversioned

VERSION, _APPLICATION = 1, 0x4841_524D
OK, ERROR, OVERALL = "OK", "ERROR", ""
Ratios = dict[str, float | None]

_SCHEMA = (
    """CREATE TABLE records (
        id INTEGER PRIMARY KEY, time TEXT NOT NULL, target TEXT NOT NULL, "commit" TEXT NOT NULL,
        signature TEXT NOT NULL, status TEXT NOT NULL, accepted INTEGER NOT NULL,
        precision REAL, recall REAL, f REAL, record TEXT NOT NULL)""",
    "CREATE INDEX by_target ON records (target, time, id)",
    "CREATE TABLE evidence (record INTEGER PRIMARY KEY REFERENCES records, zlib_json BLOB NOT NULL)",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)


def timestamp(seconds: float | None = None) -> str:
    moment = datetime.now(UTC) if seconds is None else datetime.fromtimestamp(seconds, UTC)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


class Drop(Struct):
    category: str
    ratio: str
    old: float
    new: float
    p: float
    """Corrected for the number of tests."""
    reference: str
    began: str
    slow: bool
    """Whether it shows only against an earlier best, and not against the last accepted run."""
    further: list[str] = []
    """Where it fell again after it began."""
    unscored: list[str] = []
    """Commits that failed just before it began, any of which may be its true start."""
    skipped: int = 0
    """How many commits just before it no cycle has tried."""
    after: str = ""
    """The last commit before those."""


class Record(Struct, kw_only=True):
    id: int = 0
    time: str
    """When it was recorded or, for a past commit, when that was made."""
    target: str
    commit: str = ""
    subject: str = ""
    run: str = ""
    past: bool = False
    setup: str = ""
    """For a past commit, a digest of all else that decided its result."""
    signature: str = ""
    measure: str = ""
    status: str = OK
    accepted: bool = False
    """Whether someone took it as the new reference."""
    scores: dict[str, Ratios] = {}
    """Of the measure: overall, under the empty name, and for each category."""
    measures: dict[str, Ratios] = {}
    failure: str = ""
    log: str = ""
    floors: list[str] = []
    drops: list[Drop] = []
    uncompared: str = ""
    """Why the history, though it has scores, has none to judge this run by."""
    notes: list[str] = []
    anomalies: dict[str, int] = {}
    durations: dict[str, float] = {}

    @property
    def name(self) -> str:
        commit, plus, rest = self.commit.partition("+")
        return (commit[:8] if len(commit) in (40, 64) else commit) + plus + rest or self.run or f"record {self.id}"

    @property
    def revision(self) -> str:
        """Its commit, without the mark of any uncommitted edits."""
        return self.commit.partition("+")[0]

    @property
    def series(self) -> str:
        """Records are comparable, and joined in one curve, only if this agrees."""
        return unversioned(self.signature)


class Broken(Struct):
    kind: str
    document: str
    gold: str
    gold_label: str
    run: str
    run_label: str
    context: tuple[str, str, str]
    at: str = ""
    """The record at which it broke."""


class Evidence(Struct):
    """The bulk of a record, read only when it is needed."""

    documents: list[str] = []
    tallies: dict[str, list[tuple[Any, ...]]] = {}
    """Overall and by category, for each unit that has any: its number, the run's score and total, the gold's."""
    units: int = 0
    error_sites: list[int] = []
    broken: list[Broken] = []
    broken_count: int = 0
    broken_since: str = ""
    anomalies: list[Anomaly] = []


class History:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All or nothing, and one writer at a time."""
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def records(self, target: str | None = None) -> list[Record]:
        """Oldest first."""
        query = "SELECT id, accepted, record FROM records WHERE ? IS NULL OR target = ? ORDER BY time, id"
        decode, records = msgspec.json.Decoder(Record).decode, []
        for id, accepted, data in self._connection.execute(query, (target, target)):
            records.append(record := decode(data))
            record.id, record.accepted = id, bool(accepted)
            record.log = record.log and without_secrets(record.log)  # whichever version wrote it
        return records

    def evidence(self, record: Record) -> Evidence:
        row = self._connection.execute("SELECT zlib_json FROM evidence WHERE record = ?", (record.id,)).fetchone()
        return msgspec.json.decode(zlib.decompress(row[0]), type=Evidence) if row else Evidence()

    def next_id(self) -> int:
        """That of the next record to be added. Call this while `writing`."""
        return int(self._connection.execute("SELECT coalesce(max(id), 0) + 1 FROM records").fetchone()[0])

    def add(self, record: Record, evidence: Evidence) -> None:
        """Call this while `writing`."""
        ratios = [record.scores.get(OVERALL, {}).get(name) for name in ("precision", "recall", "f")]
        row = record.time, record.target, record.commit, record.signature, record.status, record.accepted, *ratios
        cursor = self._connection.execute(
            "INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*row, msgspec.json.encode(record).decode()),
        )
        record.id = cursor.lastrowid or 0
        self._connection.execute(
            "INSERT INTO evidence VALUES (?, ?)", (record.id, zlib.compress(msgspec.json.encode(evidence)))
        )

    def accept(self, id: int) -> Record:
        with self.writing():
            record = {each.id: each for each in self.records()}.get(id)
            if record is None:
                raise InputError(f"record {id} is not in the history")
            if not record.scores:
                raise InputError(f"record {id} has no scores to accept")
            self._connection.execute("UPDATE records SET accepted = 1 WHERE id = ?", (id,))
        return record

    def _is_empty(self) -> bool:
        return self._connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None

    def _prepare(self, path: PathLike, create: bool) -> None:
        if self._is_empty():
            if not create:
                raise InputError("the history is empty", path)
            with self.writing():
                for statement in _SCHEMA if self._is_empty() else ():  # another cycle may have been quicker
                    self._connection.execute(statement)
        application, version = (
            self._connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
        if application != _APPLICATION:
            raise InputError("this database is not a harem history, and was left as it is", path)
        if version > VERSION:
            raise InputError(f"this history has version {version}, and needs a newer harem", path)


@contextmanager
def opened(path: PathLike, create: bool = False) -> Iterator[History]:
    if create:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    elif not Path(path).is_file():
        raise InputError("there is no such history file", path)
    try:
        with closing(sqlite3.connect(Path(path).absolute(), timeout=300, isolation_level=None)) as connection:
            history = History(connection)
            history._prepare(path, create)
            yield history
    except (sqlite3.Error, zlib.error, msgspec.DecodeError) as error:
        raise InputError(f"the history cannot be used: {error}", path) from None
