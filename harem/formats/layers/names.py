"""What the name of a column or a key says of its content."""

import re

_GOLD = {"gold", "golden", "true", "truth", "groundtruth", "reference", "ref", "expected", "actual", "manual", "human"}
_PREDICTED = {"pred", "preds", "predict", "predicted", "prediction", "predictions"}
_RUN = _PREDICTED | {"system", "sys", "run", "hyp", "hypothesis", "guess", "guessed", "hat", "auto", "automatic"}
_ANNOTATION = {"ner", "ne", "bio", "iob", "y", "tag", "tags", "label", "labels", "entity", "entities", "ents", "spans"}
_OUTPUT = {"output", "outputs", "model", "result", "results", "answer"}
_OTHER = re.compile(
    r"[ux]?pos|lemmas?|feats|deps?|deprel|heads?|scores?|probs?|probabilit(y|ies)|conf|confidences?|logits|"
    r"start|end|offsets?|mask|input|tokens|sents|sentences|comments|relations|time|count|version"
)


def _words(name: str) -> set[str]:
    return set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def side_of(name: str) -> str:
    """`gold`, `run`, or nothing.

    >>> side_of("predTags"), side_of("y_true"), side_of("ner_tags")
    ('run', 'gold', '')
    """
    words = _words(name)
    if words & _RUN:
        return "run"
    return "gold" if words & _GOLD else ""


def says_predictions(name: str) -> bool:
    """Whether it can mean nothing else, as `run_id` or `system` can."""
    words = _words(name)
    return bool(words & _PREDICTED) and words <= _PREDICTED | _ANNOTATION | _OUTPUT


def hints_at_annotation(name: str) -> bool:
    return bool(_words(name) & (_ANNOTATION | _OUTPUT))


def hints_at_output(name: str) -> bool:
    return bool(_words(name) & _OUTPUT)


def says_something_else(name: str) -> bool:
    """Parts of speech, confidences, offsets and the like."""
    return any(map(_OTHER.fullmatch, _words(name)))
