"""A small tagger to watch, and git."""

import subprocess

PASSWORD = "correct horse"
TAGGER = "sed -E -f names.sed"
NAMES = "s,Rui|Ana,<PER>&</PER>,g\ns,Faro|Braga,<LOC>&</LOC>,g\n"
PEOPLE, PLACES = NAMES.splitlines(keepends=True)


def git_in(folder, *arguments):
    settings = "user.name=t", "user.email=t@example.org", "protocol.file.allow=always", "init.defaultBranch=main"
    options = [part for setting in settings for part in ("-c", setting)]
    return subprocess.check_output(["git", "-C", folder, *options, *arguments], text=True).strip()


def commit_in(folder, message="Change"):
    git_in(folder, "add", ".")
    git_in(folder, "commit", "--allow-empty", "-qm", message)
    return git_in(folder, "rev-parse", "HEAD")[:8]
