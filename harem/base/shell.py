"""Running a user's command, with a time limit that also stops whatever the command has started."""

import os
import re
import shlex
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from harem.base import limits
from harem.base.encoding import decode
from harem.base.errors import InputError
from harem.base.files import PathLike, unix_lines
from harem.base.wording import log_tail

PASSWORD = "HAREM_SMTP_PASSWORD"
_LOG_BYTES = 20_000
_POLL_SECONDS = 0.1


class CommandFailed(InputError):
    def __init__(self, cause: str, log: str = "") -> None:
        super().__init__(cause)
        self.log = log

    def __str__(self) -> str:
        if not self.log:
            return self.cause
        return "\n".join([f"{self.cause}:", *log_tail(self.log)])


class Command(NamedTuple):
    line: str
    timeout: float | None = None
    folder: PathLike | None = None

    def named_files(self) -> list[str]:
        """The words of the line that are files, as a tagger's script or model is."""
        try:
            words = shlex.split(self.line)
        except ValueError:  # an open quote, which the shell will report
            return []
        named = (os.path.join(self.folder or "", word.rpartition("=")[2]) for word in words)
        return list(filter(os.path.isfile, named))

    def run(
        self,
        what: str,
        input: bytes = b"",
        files: Mapping[str, bytes | Path] = {},
        variables: Mapping[str, str] = {},
        stop: threading.Event | None = None,
        mixed: bool = False,
    ) -> bytes:
        """The command's output; with `mixed`, standard output is part of the log instead.

        `{input}`, `{output}` and each `{name}` in `files` become the path of a file. No corpus text enters the line.
        """
        if stop is None:
            # An interrupt strikes only the main thread, where it could fall between starting and watching.
            with ThreadPoolExecutor(1) as pool:
                own = threading.Event()
                try:
                    return pool.submit(
                        self.run, what, input, files=files, variables=variables, mixed=mixed, stop=own
                    ).result()
                finally:
                    own.set()
        with tempfile.TemporaryDirectory(prefix="harem-", ignore_cleanup_errors=True) as folder:
            paths = {name: Path(folder, name) for name in ("input", "output", "printed", "log")}
            line = self.line
            for name, content in {"input": input, "output": paths["output"], **files}.items():
                if isinstance(content, Path):
                    paths[name] = content
                else:
                    paths[name] = Path(folder, name)
                    paths[name].write_bytes(content)
                line = _with_path(line, name, paths[name])
            answer = paths["output"] if "{output}" in self.line else paths["printed"]
            with (
                paths["input"].open("rb") as stdin,
                paths["printed"].open("wb") as stdout,
                paths["log"].open("ab") as log,
            ):
                try:
                    process = subprocess.Popen(
                        line,
                        shell=True,
                        cwd=self.folder,
                        env=environment() | dict(variables),
                        stdin=stdin,
                        stdout=log if mixed else stdout,
                        stderr=log,
                        start_new_session=True,
                    )
                except OSError as error:
                    raise CommandFailed(f"{what}: the command cannot start: {error}") from None
                fault = self._wait(process, [paths["printed"], paths["log"], answer], stop)
            if not fault and not answer.exists():
                fault = "it wrote nothing to {output}"
            if fault:
                raise CommandFailed(f"{what}: {fault}", _end_of_log(paths["log"]))
            return answer.read_bytes()

    def _wait(self, process: "subprocess.Popen[bytes]", outputs: list[Path], stop: threading.Event) -> str:
        """What went wrong, if anything."""
        deadline = time.monotonic() + (self.timeout or float("inf"))
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
                if any(path.exists() and path.stat().st_size > limits.FILE_BYTES for path in outputs):
                    return f"it wrote more than the limit of {limits.FILE_BYTES >> 20} MB"
                if process.returncode is not None:
                    return _exit_fault(process.returncode)
                if stop.is_set() or time.monotonic() > deadline:
                    return f"it was stopped after the time limit of {self.timeout or 0:g} s"
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()


def _with_path(line: str, name: str, path: Path) -> str:
    """The path is quoted here, so any quotes that the user put round `{name}` go."""
    placeholder = "{" + name + "}"
    for spelling in f'"{placeholder}"', f"'{placeholder}'", placeholder:
        line = line.replace(spelling, shlex.quote(str(path)))
    return line


def _exit_fault(status: int) -> str:
    if status < 0:
        return f"it was killed by signal {-status}"
    if status > 0:
        return f"it exited with status {status}"
    return ""


def _end_of_log(path: Path) -> str:
    with path.open("rb") as log:
        log.seek(start := max(path.stat().st_size - _LOG_BYTES, 0))
        end = log.read()
    if start:  # half a URL would not be known for one, and its secret would stay
        end = re.sub(rb"\A(.*\n(?=\s*\S)|\S*)", b"", end)
    return unix_lines(decode(end)).strip()


def environment() -> dict[str, str]:
    """Ours, less the mail password."""
    return {name: value for name, value in os.environ.items() if name != PASSWORD}
