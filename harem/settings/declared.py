"""Every setting, declared once: for options, keys of a scenario file and keyword arguments."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from msgspec import Struct

from harem.base.errors import InputError
from harem.base.files import PathLike, read_text
from harem.base.names import nearest, spelled
from harem.base.toml import normal_key, read_toml
from harem.model.metadata import as_metadata
from harem.settings.scenario_files import scenario_file


class About(NamedTuple):
    stage: str
    """The first stage that reads the setting."""
    value: str | tuple[str, ...]
    """A name for its value, or its choices; empty for a switch."""
    help: str
    signed: bool = False
    """Whether a setting of the extract stage changes what is scored, and so joins the signature."""
    repeatable: bool = False


SCHEMES = ("IO", "IOB1", "IOB2", "IOE1", "IOE2", "IOBES", "BILOU", "BMES")
Text = str | None
Texts = tuple[str, ...] | None
Switch = bool | None


class Settings(Struct, frozen=True, kw_only=True):
    """None leaves a setting to the contest."""

    contest: Annotated[
        Text, About("extract", "NAME|FILE", "harem1, mini-harem, harem2, exact or a file. [default: the gold's]")
    ] = None
    categories: Annotated[
        Text, About("filter", "SCENARIO", "Labels to score, as in 'PESSOA(*):LOCAL(FISICO{*};HUMANO):TEMPO'.")
    ] = None
    entered: Annotated[Text, About("filter", "SCENARIO", "The scenario that the system entered for.")] = None
    genre: Annotated[Text, About("filter", "NAMES", "Score these genres only; commas separate them.")] = None
    variety: Annotated[Text, About("filter", "NAMES", "Score these language varieties only.")] = None
    where: Annotated[
        Texts,
        About("filter", "FIELD=VALUES", "Score only documents with one of these values. Repeatable.", repeatable=True),
    ] = None
    documents: Annotated[
        Text, About("filter", "FILE|run", "Score only the IDs in a file, or the documents that the run has.")
    ] = None
    metadata: Annotated[
        Text, About("extract", "FILE", "Genres, varieties and other fields: HAREM's XML, or a CSV.")
    ] = None
    inventory: Annotated[
        Text, About("filter", "FILE", "The valid labels: harem.conf, or one CATEGORY/TYPE to a line.")
    ] = None
    partial: Annotated[Text, About("filter", ("all", "one", "none"), "Which partial links count.")] = None
    alt: Annotated[Text, About("choose", ("best", "weighted", "relaxed"), "How ALT readings count.")] = None
    relative: Annotated[Switch, About("choose", "", "Leave out entities that have no link.")] = None
    weights: Annotated[
        Text, About("semantics", "W,W,W,W", "Second HAREM's identification, category, type and subtype weights.")
    ] = None
    no_penalties: Annotated[
        Switch, About("semantics", "", "Subtract nothing for wrong labels, like the official scorer.")
    ] = None
    flatten: Annotated[Switch, About("filter", "", "Keep one reading and one category in the gold.")] = None
    mapping: Annotated[Text, About("filter", "FILE", "Renamings and aliases between two label schemes.")] = None
    time: Annotated[Text, About("semantics", "MODE", "Score time attributes: full, reference or values.")] = None
    relations: Annotated[
        Text, About("relations", "SET", "Score relations: all, basic, ident, inclusion or location.")
    ] = None
    train: Annotated[Text, About("score", "FILE", "A training set: also score seen and unseen entities apart.")] = None
    by: Annotated[
        Texts,
        About("score", "FIELD", "Break the scores down by category, genre or any field. Repeatable.", repeatable=True),
    ] = None
    gold_format: Annotated[Text, About("extract", "NAME", "The gold's format. [default: from its content]", True)] = (
        None
    )
    run_format: Annotated[Text, About("extract", "NAME", "The run's format. [default: from its content]")] = None
    column: Annotated[
        Text, About("extract", "NAME|N", "The layer to read: a column, key, annotator or model; 3,4 joins two.", True)
    ] = None
    gold_column: Annotated[Text, About("extract", "NAME|N", "The layer of the gold alone.", True)] = None
    run_column: Annotated[Text, About("extract", "NAME|N", "The layer of the run alone.")] = None
    encoding: Annotated[Text, About("extract", "NAME", "The files' encoding. [default: from their content]", True)] = (
        None
    )
    gold_encoding: Annotated[Text, About("extract", "NAME", "The encoding of the gold alone.", True)] = None
    run_encoding: Annotated[Text, About("extract", "NAME", "The encoding of the run alone.")] = None
    scheme: Annotated[Text, About("extract", SCHEMES, "The tag scheme. [default: from the tags]", True)] = None
    repair: Annotated[
        Text, About("extract", ("lenient", "discard", "refuse"), "What to do with ill-formed tags.", True)
    ] = None
    json_keys: Annotated[
        Text,
        About(
            "extract", "ROLE=KEY,…", "Other JSON keys for id, text, entities, start, end, label, tokens, tags.", True
        ),
    ] = None
    names: Annotated[
        Text, About("extract", "NAMES|FILE", "What label IDs stand for: O,B-PER,… or a labels.txt or config.json.")
    ] = None
    text_element: Annotated[Text, About("extract", "NAMES", "Inline markup: read text only inside these.", True)] = None
    ignore_elements: Annotated[Text, About("extract", "NAMES", "Inline markup: these are not entities.", True)] = None
    label_pattern: Annotated[
        Text, About("extract", "PATTERN", "Inline markup: how to build a label, as in '{tag}-{type}'.", True)
    ] = None
    markup: Annotated[
        Text, About("extract", "REGEX", "An entity in other markup, with the groups 'text' and 'label'.", True)
    ] = None
    recover: Annotated[Switch, About("extract", "", "Salvage what can be read of a broken XML or SGML run.", True)] = (
        None
    )
    place: Annotated[
        Text, About("extract", ("listed", "all"), "Where a language model's bare strings go in the text.", True)
    ] = None

    lines: tuple[tuple[str, str, int], ...] = ()
    """No setting: for those that a scenario file gave, their name, the file and the line."""

    def given(self) -> dict[str, Any]:
        return {name: value for name in ABOUT if (value := getattr(self, name)) is not None}

    @contextmanager
    def checking(self, name: str) -> Iterator[None]:
        """An error in a setting's value names the line that set it."""
        try:
            yield
        except InputError as error:
            for setting, file, line in self.lines:
                if setting == name and not error.file:
                    raise InputError(error.cause, file, line) from None
            raise

    def early(self) -> "Settings":
        """The settings that decide the alignment."""
        return Settings(**{name: value for name, value in self.given().items() if is_early(name)})

    def files(self) -> dict[str, str]:
        """The settings that name a file."""
        return {name: value for name, value in self.given().items() if _names_file(name, value)}

    def signed(self) -> dict[str, str]:
        return {
            dashed(name): "yes" if value is True else value
            for name, value in self.given().items()
            if ABOUT[name].signed and value not in (False, "lenient", "listed")
        }


DEFAULTS = Settings()
ABOUT: dict[str, About] = {
    name: hint.__metadata__[0] for name, hint in Settings.__annotations__.items() if name != "lines"
}


def is_early(name: str) -> bool:
    return ABOUT[name].stage == "extract"


def dashed(name: str) -> str:
    return name.replace("_", "-")


def listed(names: str | None) -> list[str]:
    return [name.strip() for name in re.split("[,;]", names or "") if name.strip()]


def _names_file(name: str, value: Any) -> bool:
    kind = ABOUT[name].value
    if kind == "NAMES|FILE":
        return "," not in str(value) or os.path.isfile(value)
    if kind == "NAME|FILE":
        return str(value).lower().endswith(".toml")
    return kind == "FILE" or (kind == "FILE|run" and str(value).lower() != "run")


def gather(filter: PathLike | None = None, **given: Any) -> Settings:
    """The settings of a scenario file, overridden by those given directly."""
    filter = filter and scenario_file(filter)
    values, lines = _read_scenario_file(filter) if filter else ({}, {})
    direct = dict(_checked(key, value) for key, value in given.items() if value is not None)
    return Settings(
        **values | direct, lines=tuple((name, str(filter), line) for name, line in lines.items() if name not in direct)
    )


def _checked(key: str, value: Any) -> tuple[str, Any]:
    name = normal_key(key)
    if name not in ABOUT:
        raise InputError(f"unknown setting {key!r}; the nearest is {dashed(nearest(name, ABOUT) or '')!r}")
    kind = ABOUT[name].value
    if not kind:
        if not isinstance(value, bool):
            raise InputError(f"{dashed(name)} must be true or false, not {value!r}")
        return name, value
    if name == "where":
        return name, _conditions(value)
    if isinstance(value, list | tuple):
        value = (":" if kind == "SCENARIO" else ",").join(map(str, value))
    if isinstance(value, bool | dict):
        raise InputError(f"{dashed(name)} needs {'a path' if kind == 'FILE' else 'text'} as its value, not {value!r}")
    value = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    if isinstance(kind, tuple):
        value = spelled(value, kind, f"value of {dashed(name)},")
    return name, tuple(listed(value)) if ABOUT[name].repeatable else value


def _conditions(given: Any, parent: str = "") -> tuple[str, ...]:
    """Each as `FIELD=VALUES`.

    >>> _conditions({"meta": {"year": [2019, 2020]}, "checked": True})
    ('meta.year=2019', 'meta.year=2020', 'checked=true')
    """
    if isinstance(given, dict):
        return tuple(each for key, value in given.items() for each in _conditions(value, f"{parent}.{key}"))
    if isinstance(given, list | tuple | set) and (given or not parent):
        return tuple(sorted(each for value in given for each in _conditions(value, parent)))
    field = parent.removeprefix(".")
    condition = f"{field}={as_metadata({'': given}).get('', '')}" if field else str(given)
    if not all(part.strip(" ,;") for part in condition.partition("=")):
        raise InputError(f"where takes FIELD=VALUE, as in source=news,blog, not {condition!r}")
    return (condition,)


def _read_scenario_file(path: PathLike) -> tuple[dict[str, Any], dict[str, int]]:
    """Its settings, and the line of each."""
    text = read_text(path)
    values, lines = {}, {}
    keys = [re.split(r"[\s=\].\"']", line.lstrip(" \t[\"'"))[0] for line in text.split("\n")]
    for key, written in read_toml(path, text).items():
        line = keys.index(key) + 1 if key in keys else 0
        try:
            name, value = _checked(key, written)
        except InputError as error:
            raise InputError(error.cause, path, line) from None
        values[name] = str(Path(path).parent / value) if _names_file(name, value) else value
        lines[name] = line
    return values, lines
