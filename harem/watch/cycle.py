"""One cycle: update, build, and for each target analyse a reference text, tag the gold, evaluate and record."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.files import digest
from harem.base.shell import Command, CommandFailed
from harem.formats import reading
from harem.history.secrets import Secrets, without_secrets
from harem.history.store import ERROR, Evidence, History, Record, timestamp
from harem.model.collection import Collection
from harem.model.source import Source
from harem.scoring.pipeline import aligned, judged
from harem.scoring.stages.extract import extract
from harem.scoring.stages.score import score
from harem.tagging.command import tag_at_once, tag_each, tag_text
from harem.text.units import unit_texts
from harem.watch.config import Config, Target
from harem.watch.git import Commit, Git
from harem.watch.in_place import as_it_stands
from harem.watch.mirror import Mirror
from harem.watch.status import passed
from harem.watch.verdict import Gate, record_run

Advance = Callable[[int, int], None]


class Watch:
    def __init__(self, config: Config, history: History, advance: Advance = lambda done, total: None) -> None:
        self.config, self.history, self.advance = config, history, advance
        self.secrets = Secrets([config.source.build, *(target.command for target in config.target)])
        self.secrets.learn(config.source.repository)
        self.git = Git(Path(config.folder), self.secrets, config.source.timeout)
        self.lineage: Sequence[str] = ()
        self.setups: dict[str, str] = {}

    def cycle(self, accept: bool = False) -> list[Record]:
        config = self.config
        if not config.source.repository:
            commit, notes = as_it_stands(self.git, [config.path(config.history), config.path(config.reports)])
            self.lineage = self.git.lineage("HEAD")
            return self._targets(self.git.folder, replace(self._record(commit), notes=notes), config.target, accept)
        record = self._record(Commit(""))
        try:
            with _step(record, "update"):
                mirror = Mirror(config, self.git)
                head = mirror.update()
        except CommandFailed as error:
            return [self._failed(replace(record, target=target.name), error) for target in config.target]
        self.lineage = mirror.git.lineage(head.id)
        return self._at(mirror, head, replace(self._record(head), durations=record.durations), config.target, accept)

    def since(self, revision: str) -> list[Record]:
        """Fill the history from past commits. A verdict that an earlier call reached is kept while it still holds."""
        mirror = Mirror(self.config, self.git)
        head = mirror.update()
        self.lineage = mirror.git.lineage(head.id)
        self.setups = {target.name: self._setup(target) for target in self.config.target}
        done = {name: self._scored_before(name) for name in self.setups}
        records, seconds = [], 0
        for commit in mirror.since(revision, head):
            seconds = max(seconds, min(commit.seconds, int(time.time())))  # a rebase can leave dates out of order
            records += [own[commit.id] for own in done.values() if commit.id in own]
            if targets := [each for each in self.config.target if commit.id not in done[each.name]]:
                shared = replace(self._record(commit), time=timestamp(seconds), past=True)
                for record in self._at(mirror, commit, shared, targets, False):
                    records.append(record)
                    if record.scores:  # later commits were judged without it
                        done[record.target] = {}
        return records

    def _setup(self, target: Target) -> str:
        """A digest of all but the commit that decides a result. A signature covers the gold and the settings."""
        try:
            settings = self.config.settings_of(target)
            gold = reading.read_gold(self.config.path(target.gold), settings)
            signature = score(judged(aligned(extract(gold, gold, settings)), settings), settings).signature
        except InputError:  # each commit's record will say why
            return ""
        return digest([signature, self.config.source.build, replace(target, jobs=1, timeout=1)])

    def _scored_before(self, target: str) -> dict[str, Record]:
        """By commit, less the errors that accepting a run may since have cleared."""
        records = self.history.records(target)
        accepted = {each.commit for each in records if each.accepted}
        anchor = max((n for n, commit in enumerate(self.lineage) if commit in accepted), default=len(self.lineage))
        later = set(self.lineage[anchor:])
        return {
            each.commit: each
            for each in sorted(records, key=lambda each: each.id)
            if each.scores and each.setup and each.setup == self.setups[target]
            if passed(each) or each.commit not in later
        }

    def _record(self, commit: Commit) -> Record:
        return Record(time=timestamp(), target="", commit=commit.id, subject=without_secrets(commit.subject))

    def _at(self, mirror: Mirror, commit: Commit, record: Record, targets: list[Target], accept: bool) -> list[Record]:
        try:
            with mirror.checked_out(commit) as folder:
                return self._targets(folder, record, targets, accept)
        except CommandFailed as error:
            return [self._failed(replace(record, target=target.name), error) for target in targets]

    def _targets(self, folder: Path, shared: Record, targets: list[Target], accept: bool) -> list[Record]:
        source, records = self.config.source, []
        try:
            if source.build:
                with _step(shared, "build"):
                    Command(source.build, source.timeout, folder).run("the build failed", mixed=True)
        except CommandFailed as error:
            return [self._failed(replace(shared, target=target.name), error) for target in targets]
        for target in targets:
            record = replace(shared, target=target.name, durations=dict(shared.durations), notes=list(shared.notes))
            record.setup = self.setups.get(target.name, "")
            records.append(record)
            try:
                self._evaluate(target, folder, record, accept)
            except InputError as error:
                self._failed(record, error)
        return records

    def _evaluate(self, target: Target, folder: Path, record: Record, accept: bool) -> None:
        settings, command = self.config.settings_of(target), Command(target.command, target.timeout, folder)
        gold = reading.read_gold(self.config.path(target.gold), settings)
        with _step(record, "reference"):
            text = target.reference or next(filter(str.strip, unit_texts(gold).values()), "")[:500]
            if not len(tag_text(command, "reference", text, settings).entities) and target.reference:
                raise CommandFailed("the tagger found no entity in the reference text")
        with _step(record, "tag"):
            documents = (
                tag_at_once(gold, command, settings)
                if target.all_at_once
                else tag_each(gold, command, settings, target.jobs, advance=self.advance)
            )
        with _step(record, "evaluate"):
            alignment = judged(
                aligned(extract(gold, Collection.of(documents, Source(target.name)), settings)), settings
            )
            result = score(alignment, settings)
        siblings = [each.name for each in self.config.target]
        record_run(self.history, record, alignment, result, Gate(target.floor, accept, siblings, self.lineage))

    def _failed(self, record: Record, error: InputError) -> Record:
        record.status, record.scores = ERROR, {}
        cause, log = (error.cause, error.log) if isinstance(error, CommandFailed) else (str(error), "")
        record.failure, record.log = self.secrets.hidden_in(cause), self.secrets.hidden_in(log)
        with self.history.writing():
            self.history.add(record, Evidence())
        return record


@contextmanager
def _step(record: Record, name: str) -> Iterator[None]:
    start = time.monotonic()
    try:
        yield
    finally:
        record.durations[name] = round(time.monotonic() - start, 3)
