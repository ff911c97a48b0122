"""The file that says what to watch."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from harem.base.errors import InputError
from harem.base.files import PathLike
from harem.base.names import spelled
from harem.base.toml import read_toml, with_normal_keys
from harem.settings.declared import Settings, gather
from harem.settings.scenario_files import scenario_file

Seconds = Annotated[float, Meta(gt=0)]
Floors = dict[str, float]
"""The least that a ratio may be: `f`, or `PESSOA.recall` for one category."""


class _Table(Struct, rename="kebab", forbid_unknown_fields=True):
    pass


class Source(_Table):
    repository: str = ""
    """A URL or a path. With none, the folder of this file is used as it stands."""
    branch: str = "HEAD"
    build: str = ""
    timeout: Seconds = 3600


class Target(_Table):
    name: Annotated[str, Meta(min_length=1)]
    gold: str
    command: str
    reference: str = ""
    """A short text that must get at least one entity. With none, the gold's first words must just go through."""
    filter: str = ""
    settings: dict[str, Any] = {}
    floor: dict[str, Any] = {}
    all_at_once: bool = False
    jobs: Annotated[int, Meta(ge=1, le=256)] = 1
    timeout: Seconds = 600


class Mail(_Table):
    host: str
    sender: str = msgspec.field(name="from")
    to: list[str] | str = []
    port: Annotated[int, Meta(ge=0, le=65535)] = 0
    user: str = ""
    security: Literal["starttls", "tls", "none"] = "starttls"
    ca_file: str = ""
    when: Literal["always", "error"] = "always"


class Config(_Table):
    target: Annotated[list[Target], Meta(min_length=1)]
    source: Source = msgspec.field(default_factory=Source)
    mail: Mail | None = None
    history: str = "history.sqlite"
    reports: str = "reports"
    folder: str = ""

    def path(self, name: str) -> Path:
        """Paths count from the folder of the file."""
        return Path(self.folder, Path(name).expanduser()).resolve()

    def settings_of(self, target: Target) -> Settings:
        own = gather(**target.settings)
        own_files = {name: self.path(path) for name, path in own.files().items()}
        filter = scenario_file(target.filter, self.path(".")) if target.filter else None
        return gather(filter, **own.given() | own_files)


def read_config(path: PathLike) -> Config:
    # The keys of a floor, on the third level, name categories.
    values = with_normal_keys(read_toml(path), levels=2, separator="-")
    try:
        if isinstance(values.get("mail"), dict) and "password" in values["mail"]:
            raise InputError("the mail password does not belong in a file; set HAREM_SMTP_PASSWORD")
        config = msgspec.convert(values | {"folder": str(Path(path).absolute().parent)}, Config)
        if len({target.name for target in config.target}) < len(config.target):
            raise InputError("two targets have the same name")
        for target in config.target:
            gather(**target.settings)
            target.floor = floors_of(target.floor)
        if mail := config.mail:
            mail.to = re.split(r"\s*[,;]\s*", mail.to.strip()) if isinstance(mail.to, str) else mail.to
            if not mail.to or any("@" not in each or not each.isprintable() for each in (mail.sender, *mail.to)):
                raise InputError("[mail] needs addresses in from and to")
            if mail.user and mail.security == "none":
                raise InputError('with security = "none" the password would travel in the clear; use starttls or tls')
    except (msgspec.ValidationError, InputError) as error:
        raise InputError(str(error), path) from None
    return config


def floors_of(written: dict[str, Any]) -> Floors:
    floors = Floors()
    for key, value in written.items():
        if isinstance(value, dict):
            floors |= floors_of({f"{key}.{ratio}": each for ratio, each in value.items()})
            continue
        category, dot, ratio = key.rpartition(".")
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
            raise InputError(f"the floor {key} must be a fraction from 0 to 1, such as 0.8, not {value!r}")
        floors[category + dot + spelled(ratio, ("precision", "recall", "f"), "ratio for a floor,")] = value
    return floors
