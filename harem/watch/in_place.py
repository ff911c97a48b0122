"""A folder that is watched as it stands. Git is only asked about it, and changes nothing."""

from pathlib import Path

from harem.base.files import checksum
from harem.base.shell import CommandFailed
from harem.watch.git import Commit, Git

_POINTER = b"version https://git-lfs"


def as_it_stands(git: Git, outputs: list[Path]) -> tuple[Commit, list[str]]:
    """Its commit, with a mark of its own for each state of uncommitted edits, and notes on what the folder lacks."""
    try:
        commit, root = git.commits("-1")[0], git.at(git.run("rev-parse", "--show-toplevel"))
    except CommandFailed:
        return Commit(""), []
    root.learn_secrets()
    ours = [f":(exclude,literal){path}" for path in outputs if root.folder in path.parents]
    options = "--patch", "--full-index", "--submodule=diff", "--ignore-submodules=untracked"
    if edits := root.ask("diff-index", *options, "HEAD", "--", ".", *ours):
        commit = commit._replace(id=f"{commit.id}+changes.{checksum(edits.encode(errors='surrogateescape'))[:6]}")
    return commit, _lacking(root)


def _lacking(root: Git) -> list[str]:
    notes = []
    if empty := [path for path in root.submodules().values() if not (root.folder / path / ".git").exists()]:
        notes.append(f"Submodules are not checked out: {', '.join(empty)}. Run git submodule update --init.")
    if pointers := [path for path in root.large_files() if _is_pointer(root.folder / path)]:
        notes.append(f"Large files such as {pointers[0]} are not fetched. Run git lfs pull.")
    return notes


def _is_pointer(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_POINTER)) == _POINTER
