"""Choosing among a file's layers: by the user, the dialect, names, evidence, and the gold's choice; or refusing to."""

import shlex

from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.names import fold
from harem.formats.layers.by_user import named, named_by_user
from harem.formats.layers.layer import Layer, Nature, are_chunks
from harem.formats.layers.likeness import Likeness, likeness, same_entities
from harem.formats.layers.names import hints_at_annotation, hints_at_output
from harem.formats.request import Request
from harem.model.collection import Collection, categories_in
from harem.model.source import Source

_LISTED = 12


def chosen(layers: list[Layer], request: Request) -> Layer:
    if layer := named_by_user(layers, request) or _usual(layers, request):
        return layer
    likely = _likely(layers, request)
    unclear = [layer for layer in layers if layer.nature is Nature.UNCLEAR]
    if own := [layer for layer in likely + unclear if layer.side == request.role]:
        return _only(_distinct(own), request)
    if not likely:
        raise _not_understood(unclear, request)
    if len(likely) == 1 and not unclear:
        return likely[0]
    if request.gold:
        return _the_runs_own(likely, unclear, request.gold, request)
    unnamed = [layer for layer in likely if not layer.side] or likely
    return _only(_distinct(_full(unnamed) or unnamed[:1]), request)


def _usual(layers: list[Layer], request: Request) -> Layer | None:
    """The dialect's own; but where the user has named another of its layers for the gold, the run's of that name."""
    usual = next((layer for layer in layers if layer.usual), None)
    gold = request.gold.source if request.gold else None
    if usual and gold and request.settings.gold_column and not gold.layer.isdigit():
        namesakes = [layer for layer in layers if layer.kind == "column" and fold(layer.name) == fold(gold.layer)]
        return next(iter(_full(namesakes)), usual)
    return usual


def gold_and_run(layers: list[Layer], request: Request, ends_with_both: bool) -> tuple[Layer, Layer]:
    """Of a file that is given as both."""
    settings = request.settings
    if settings.column:
        raise InputError("--column would name both sides of this one file; use --gold-column and --run-column")
    gold = named(layers, settings.gold_column) if settings.gold_column else None
    run = named(layers, settings.run_column) if settings.run_column else None
    likely = [layer for layer in _likely(layers, request) if layer not in (gold, run)]
    if not run and (own := [layer for layer in layers if layer.side == "run" and layer.nature is not Nature.OTHER]):
        run = _only([layer for layer in own if layer is not gold] or own, replace(request, role="run"), "--run-column")
    if ends_with_both:
        unnamed = [layer for layer in likely if not layer.side]
        has_gold = gold or any(layer.side == "gold" for layer in likely)
        _check_order(unnamed, wanted=(not has_gold) + (not run), has_run=bool(run))
        if not run and len(unnamed) >= (1 if has_gold else 2):
            run = unnamed.pop()
        if not has_gold and unnamed:
            gold = unnamed.pop()
    others = [layer for layer in layers if layer is not run]
    if not run or not others:
        raise InputError("give a run too or, if this file holds it, name its layer with --run-column", line=1)
    return gold or chosen(others, request), run


def _check_order(layers: list[Layer], wanted: int, has_run: bool) -> None:
    """The last two columns are the gold and the run only where headings do not suggest otherwise."""
    if not wanted or not layers or any(layer.name.isdigit() for layer in layers):
        return
    names = [layer.name for layer in layers]
    usual = list(map(hints_at_annotation, names))
    entities = [layer for layer in layers if layer.nature is Nature.ENTITIES]
    is_reversed = usual == [False, True] or list(map(hints_at_output, names)) == [True, False]
    if len(entities) > wanted and has_run:
        raise InputError(f"nothing says which is the gold. Name one:\n{listing(layers, '--gold-column')}")
    if len(entities) > wanted or (wanted == 2 and is_reversed):
        choices = listing(layers, "--run-column")
        raise InputError(f"nothing says which is the gold and which the run. Name both, with --gold-column:\n{choices}")


def _likely(layers: list[Layer], request: Request) -> list[Layer]:
    """The layers of entities; or of chunks, where the gold is chunks or there is nothing else."""
    entities = [layer for layer in layers if layer.nature is Nature.ENTITIES]
    if entities and not (len(layers) > len(entities) and are_chunks(request.gold_labels())):
        return entities
    return [layer for layer in layers if layer.nature in (Nature.ENTITIES, Nature.CHUNKS)]


def _full(layers: list[Layer]) -> list[Layer]:
    return [layer for layer in layers if not layer.empty]


def _distinct(layers: list[Layer]) -> list[Layer]:
    """Layers that say the same are one."""
    kept: list[Layer] = []
    for layer in layers:
        if not any(
            not (layer.fault or other.fault) and same_entities(layer.collection, other.collection) for other in kept
        ):
            kept.append(layer)
    return kept


def _the_runs_own(likely: list[Layer], unclear: list[Layer], gold: Collection, request: Request) -> Layer:
    """A run may keep the gold beside its answers, and must never be scored by that."""
    not_in_gold_file = [
        layer for layer in likely + unclear if not _is_in(gold.source, layer) and not _says_nothing(layer)
    ]
    not_gold = [layer for layer in likely if layer.side != "gold" and (layer in not_in_gold_file or not layer.empty)]
    if not_gold and any(layer.side == "gold" for layer in likely):
        likely = not_gold
    full = _distinct(_full(likely))
    if not full:
        if blocking := [layer for layer in unclear if layer in not_in_gold_file]:
            raise _refusal(likely + blocking, request)
        return likely[0]

    likenesses = {layer: likeness(gold, layer.collection) for layer in full if not layer.fault}
    copies = [layer for layer, found in likenesses.items() if found.is_copy]
    gold_labels = request.gold_labels()
    answers = [
        layer
        for layer in likenesses
        if layer in not_in_gold_file and layer not in copies and categories_in(layer.collection) & gold_labels
    ]
    # An answer that has the name of one of the gold's own layers may be the run's answer for that layer.
    if copies and answers and not any(layer.name in gold.source.layers for layer in answers):
        return _only([layer for layer in full if layer in not_in_gold_file and layer not in copies], request)

    namesakes = [layer for layer in full if _has_the_golds_name(layer, gold.source)]
    layer = _only(namesakes or full, request)
    duplicates = [other for other in likely if other not in full and not other.empty]
    possible_answers = [other for other in not_in_gold_file if other is not layer and other not in duplicates]
    own = likenesses.get(layer, Likeness(0, 0))
    worse_answers = [other for other in answers if other is not layer and sum(likenesses[other]) < sum(own)]
    worse_answers += [other for other in possible_answers if other.nature is Nature.ENTITIES and other.empty]
    if (possible_answers and own.is_close) or (worse_answers and own.is_near):
        cause = f"{layer} {'is a copy of' if own.is_copy else 'is much like'} the gold, and may not be the run"
        raise _refusal([layer, *possible_answers], request, cause)
    return layer


def _says_nothing(layer: Layer) -> bool:
    return layer.silent_if_empty and layer.empty


def _is_in(gold: Source, layer: Layer) -> bool:
    """Whether the gold's own file has this layer: with the same entities or, if it has none, by the same name."""
    if layer.nature is Nature.ENTITIES and not layer.fault and not layer.empty:
        return layer.digest in gold.layers.values()
    return gold.layers.get(layer.name) == layer.digest or (layer.nature is Nature.UNCLEAR and layer.name in gold.unread)


def _has_the_golds_name(layer: Layer, gold: Source) -> bool:
    """A column's number is a name only where the gold has several annotations too."""
    return fold(layer.name) == fold(gold.layer) and (not layer.name.isdigit() or len(gold.layers) > 1)


def _only(layers: list[Layer], request: Request, option: str = "") -> Layer:
    if len(layers) > 1:
        raise _refusal(layers, request, option=option)
    if layers[0].nature is Nature.UNCLEAR:
        raise _not_understood(layers, request)
    return layers[0]


def _not_understood(unclear: list[Layer], request: Request) -> InputError:
    if len(unclear) == 1 and (fault := unclear[0].fault):
        return InputError(f"{fault.cause} (in the {unclear[0]})", fault.file, fault.line)
    return _refusal(unclear, request, "no annotation is understood")


def _refusal(layers: list[Layer], request: Request, cause: str = "", option: str = "") -> InputError:
    cause = cause or f"it has several annotations, and nothing says which is the {request.role}"
    return InputError(f"{cause}. Name one:\n{listing(layers, option or request.option('column'))}")


def listing(layers: list[Layer], option: str) -> str:
    shown = layers[:_LISTED]
    picks = [f"{option} {shlex.quote(layer.name)}" for layer in shown]
    width = max(map(len, picks))
    lines = [f"  {pick:{width}}  {layer.summary()}" for pick, layer in zip(picks, shown, strict=True)]
    if len(layers) > len(shown):
        lines.append(f"  and {len(layers) - len(shown):,} more")
    return "\n".join(lines)
