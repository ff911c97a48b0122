"""Getting the source from git. All work happens in a copy of our own, so the user's tree is never touched."""

import fcntl
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harem.base.errors import InputError
from harem.base.files import digest
from harem.base.shell import CommandFailed
from harem.history.secrets import without_secrets
from harem.watch.checkout import complete, local_repository
from harem.watch.config import Config
from harem.watch.git import Commit, Git

_WATCHED = "refs/harem/watched"


class Mirror:
    """A bare copy of the repository beside the history."""

    def __init__(self, config: Config, git: Git) -> None:
        self.branch, self.origin, self.inner = config.source.branch, config.source.repository, ""
        if not self.origin:  # past commits of the repository that holds the configuration
            self.origin, self.inner = git.run("rev-parse", "--show-toplevel"), git.run("rev-parse", "--show-prefix")
        elif os.path.exists(local := config.path(self.origin)):
            self.origin = str(local)
        self.own = local_repository(git, self.origin)
        history = config.path(config.history)
        self.git = git.at(history.parent / f".{history.name}.{digest(without_secrets(self.origin))}.git")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self.git.folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(self.git.folder, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        finally:
            os.close(lock)

    def update(self) -> Commit:
        """Fetch, and give the head of the branch."""
        with self._locked():
            self.git.run("init", "--quiet", "--bare")
            self.git.learn_secrets()
            self._fetch(*(f"+refs/{kind}/*:refs/{kind}/*" for kind in ("heads", "tags", "remotes")), prune=True)
            head = self.git.commits("-1", self._named(self.branch) or self._fetched(self.branch))[0]
            self.git.run("update-ref", "--no-deref", "HEAD", head.id)
            return head

    def _fetch(self, *refs: str, prune: bool) -> None:
        options = "--quiet", "--update-shallow", "--prune" if prune else "--no-prune"
        try:
            self.git.run("fetch", *options, "--", self.origin, *refs)
        finally:
            (self.git.folder / "FETCH_HEAD").unlink(missing_ok=True)  # it quotes the URL

    def _fetched(self, name: str) -> str:
        """What is no branch or tag, such as HEAD, a pull request's ref or a commit."""
        try:
            self._fetch(f"+{'HEAD' if name == 'origin/HEAD' else name}:{_WATCHED}", prune=False)
        except CommandFailed as error:
            raise CommandFailed(f"the repository has no branch or tag {name}", error.log) from None
        return _WATCHED

    def _named(self, name: str) -> str:
        """The commit of a branch or else, unlike in git, of a tag. To a clone, our branches are those of `origin`."""
        if name in ("HEAD", "@"):
            return ""
        of_origin = re.sub("^(refs/)?(remotes/)?origin/", "", name)
        refs = *(f"refs/{kind}{name}" for kind in ("heads/", "tags/", "remotes/", "")), f"refs/heads/{of_origin}"
        # Only these kinds are kept up to date.
        kept = (ref for ref in refs if re.match("refs/(heads|tags|remotes)/", ref))
        return next(filter(None, map(self.git.commit_id, kept)), "")

    def since(self, revision: str, head: Commit) -> list[Commit]:
        """Along first parents to the head, from a revision or, if that is off this line, from where the two forked."""
        name, steps = [*re.split("(?=[~^])", revision, maxsplit=1), ""][:2]
        start = head.id if name in ("HEAD", "@") else self._named(name)
        first = self.git.commit_id(start + steps) if start else self._other(revision)
        if not first:
            raise InputError(f"--since {revision}: the repository has no such revision")
        later = self.git.commits("--first-parent", "--reverse", f"{first}..{head.id}")
        if not later:
            return [head]
        fork = self.git.commit_id(f"{later[0].id}^")
        return [*self.git.commits("-1", fork), *later] if fork else later

    def _other(self, revision: str) -> str:
        """Only the user's own repository knows such names as `@{upstream}`."""
        known = self.own.commit_id(revision) if self.own else ""
        return self.git.commit_id(known or re.sub("^origin(/HEAD)?(?=$|[~^])", "HEAD", revision))

    @contextmanager
    def checked_out(self, commit: Commit) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="harem-", ignore_cleanup_errors=True) as folder:
            tree = self.git.at(Path(folder, "source"))
            with self._locked():
                self.git.run("clone", "--quiet", "--shared", "--no-checkout", "--origin=origin", ".", str(tree.folder))
            tree.run("config", "remote.origin.url", self.origin)
            tree.run("checkout", "--quiet", "--no-recurse-submodules", "--detach", commit.id)
            complete(tree, str(self.git.folder / "lfs"), self.own)
            yield tree.folder / self.inner
