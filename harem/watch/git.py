"""Calling git."""

import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from harem.base.shell import CommandFailed, environment
from harem.history.secrets import Secrets

# A hook that calls us sets variables that would point git at the user's own repository.
_OF_A_HOOK = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_QUARANTINE_PATH",
)
# Large files are fetched in a step of their own, which knows where to look.
_VARIABLES = {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
_LOCAL_SECONDS = 600


class Commit(NamedTuple):
    id: str
    seconds: int = 0
    subject: str = ""


class Git(NamedTuple):
    folder: Path
    secrets: Secrets
    timeout: float
    """For the steps that use the network."""

    def at(self, path: str | Path) -> "Git":
        return self._replace(folder=self.folder / path)

    def run(self, *arguments: str, setting: str = "") -> str:
        variables = {name: value for name, value in environment().items() if name not in _OF_A_HOOK}
        timeout = self.timeout if arguments[0] in ("fetch", "submodule", "lfs") else _LOCAL_SECONDS
        try:
            done = subprocess.run(
                ["git", *(("-c", setting) if setting else ()), *arguments],
                cwd=self.folder,
                env=variables | _VARIABLES,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=timeout,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise CommandFailed(f"git {arguments[0]} was stopped after {timeout:g} s") from None
        except OSError as error:
            raise CommandFailed(f"git cannot start: {error.strerror}") from None
        if done.returncode:
            log = self.secrets.hidden_in(done.stderr.decode(errors="replace").strip())
            raise CommandFailed(f"git {arguments[0]} failed", log)
        return done.stdout.decode(errors="surrogateescape").removesuffix("\n")

    def ask(self, *arguments: str) -> str:
        """Empty where git has no answer."""
        with suppress(CommandFailed):
            return self.run(*arguments)
        return ""

    def commit_id(self, revision: str) -> str:
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def commits(self, *arguments: str) -> list[Commit]:
        printed = self.run("log", "--no-show-signature", "--format=%H %ct %s", *arguments, "--")
        lines = printed.encode(errors="replace").decode().split("\n")
        return [
            Commit(id, int(seconds), subject) for id, seconds, subject in (line.split(" ", 2) for line in lines if line)
        ]

    def lineage(self, commit: str) -> list[str]:
        """Its first parents, oldest first, and itself."""
        return self.ask("rev-list", "--first-parent", "--reverse", commit, "--").split()

    def large_files(self) -> list[str]:
        """Those that Git LFS keeps."""
        return self.run("ls-files", "-z", "--", ":(attr:filter=lfs)").split("\0")[:-1]

    def submodules(self) -> dict[str, str]:
        """The path of each, by its name, but for those that the repository itself says to leave out."""
        entries = self.ask("config", "-z", "--file", ".gitmodules", "--list").split("\0")
        values = {key: value for key, _, value in (entry.partition("\n") for entry in entries)}
        names = [key.removeprefix("submodule.").removesuffix(".path") for key in values if key.endswith(".path")]
        paths = {name: values[f"submodule.{name}.path"] for name in names}
        return {
            name: path
            for name, path in paths.items()
            if values.get(f"submodule.{name}.update") != "none"
            and self.ask("ls-files", "--stage", "--", f":(literal){path}").startswith("160000")
        }

    def learn_secrets(self) -> None:
        """Of every URL that git may use here: of remotes, submodules, large files, proxies and rewriting rules."""
        for file in (), ("--file", ".gitmodules"), ("--file", ".lfsconfig"):
            for entry in self.ask("config", "-z", *file, "--list").split("\0"):
                key, _, value = entry.partition("\n")
                if key.endswith(("url", ".proxy")):
                    self.secrets.learn(value)
                elif key.endswith(".insteadof"):
                    self.secrets.learn(key.removeprefix("url.").removesuffix(".insteadof"))
