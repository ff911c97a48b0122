"""Completing a fresh checkout with its large files and its submodules."""

from harem.base.shell import CommandFailed
from harem.watch.git import Git


def complete(tree: Git, store: str, own: Git | None) -> None:
    """`own` is the repository on this machine that the tree came from, if any. It is asked first, since it may hold
    work that was never pushed, and then its own origin. `store` keeps large files from one cycle to the next.
    """
    origin = tree.run("config", "remote.origin.url")
    upstream = own.ask("config", "remote.origin.url") if own else ""
    if own and upstream.startswith("."):
        upstream = str((own.folder / upstream).resolve())
    tree.secrets.learn(upstream)
    tree.learn_secrets()
    if tree.large_files():
        _fetch_large_files(tree, store, upstream)
    # Relative URLs of submodules count from the origin.
    tree.run("config", "remote.origin.url", upstream or origin)
    for name, path in tree.submodules().items():
        _add_submodule(tree, name, path, store, own)


def _fetch_large_files(tree: Git, store: str, upstream: str) -> None:
    if not tree.ask("lfs", "version"):
        raise CommandFailed("the repository keeps files in Git LFS; install git-lfs")
    tree.run("lfs", "install", "--local", "--skip-repo")
    tree.run("config", "lfs.storage", store)
    try:
        tree.run("lfs", "pull", "origin")
    except CommandFailed:
        if not upstream:
            raise
        tree.run("config", "remote.origin.url", upstream)
        tree.run("lfs", "pull", "origin")


def _add_submodule(tree: Git, name: str, path: str, store: str, own: Git | None) -> None:
    pathspec, key = f":(literal){path}", f"submodule.{name}.url"
    tree.run("submodule", "init", "--", pathspec)
    inner = own.at(path) if own else None
    if inner and (inner.folder / ".git").exists() and inner.commit_id(tree.run("rev-parse", f"HEAD:{path}")):
        url = str(inner.folder)
    else:
        url = (own and own.ask("config", key)) or tree.run("config", key)
        inner = local_repository(tree, url)
    tree.secrets.learn(url)
    tree.run("config", key, url)
    # Git lets no repository name folders of this machine as submodules. One that is itself here may.
    setting = "protocol.file.allow=always" if own else ""
    tree.run("submodule", "update", "--checkout", "--", pathspec, setting=setting)
    complete(tree.at(path), store, inner)


def local_repository(git: Git, url: str) -> Git | None:
    path = url.removeprefix("file://")
    return git.at(path) if path.startswith("/") else None
