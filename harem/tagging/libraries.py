"""The objects of spaCy, Stanza and Flair. Their offsets count from the text that each of them carries."""

from typing import Any

from harem.base.errors import InputError
from harem.base.objects import is_a
from harem.formats.tokenised.tagged_spans import join_pieces
from harem.model.documents import Document, Entity, labels_of
from harem.model.schemes import TAG
from harem.tagging.passages import PICKED, Passage
from harem.tagging.values import unknown


def is_from_library(value: Any) -> bool:
    return (
        is_a(value, "spacy", "Doc", "Span", "SpanGroup")
        or is_a(value, "stanza", "Document", "Sentence", "Span")
        or is_a(value, "flair", "Sentence", "Span", "Label")
    )


def passages_of(values: list[Any]) -> list[Passage]:
    """One for each document or sentence that these values are, or belong to."""
    reader = _Reader()
    for value in values:
        if is_a(value, "spacy", "Doc", "Span", "SpanGroup"):
            reader.spacy(value)
        elif is_a(value, "stanza", "Document", "Sentence", "Span"):
            reader.stanza(value)
        else:
            reader.flair(value)
    return reader.finished()


class _Reader:
    def __init__(self) -> None:
        self.passages: dict[int, Passage] = {}
        self.token_layers: dict[tuple[int, str], Passage] = {}
        """Those that have a tag for each token, still to be joined into entities."""

    def passage(self, owner: Any, start: int = 0) -> Passage:
        if id(owner) not in self.passages:
            if not isinstance(text := getattr(owner, "text", None), str):
                raise unknown(owner, "stands where a document with its text is expected")
            self.passages[id(owner)] = Passage(text, {}, start)
        return self.passages[id(owner)]

    def add(self, owner: Any, layer: str, spans: Any, label: str) -> None:
        """Spans of spaCy or Stanza, which differ in the name of the label."""
        entities = self.passage(owner).layers.setdefault(layer, [])
        for span in spans:
            if span.start_char is None or span.end_char is None:
                raise unknown(span, "has no offsets")
            entities.append(Entity(span.start_char, span.end_char, labels_of(getattr(span, label))))

    def spacy(self, value: Any) -> None:
        if is_a(value, "spacy", "Doc"):
            self.passage(value)
            if value.has_annotation("ENT_IOB"):
                self.add(value, "ents", value.ents, "label_")
            for name, group in value.spans.items():
                self.add(value, f"spans.{name}", group, "label_")
        elif is_a(value, "spacy", "SpanGroup"):
            try:
                doc = value.doc
            except RuntimeError:  # a group holds its Doc only weakly
                cause = f"spaCy has freed the Doc of this span group; return the Doc, with run_column={value.name!r}"
                raise InputError(cause) from None
            self.add(doc, PICKED, value, "label_")
        elif value.label_:
            self.add(value.doc, PICKED, [value], "label_")
        else:
            raise unknown(value, "has no label, so it may be a sentence and no entity")

    def stanza(self, value: Any) -> None:
        if is_a(value, "stanza", "Span"):
            self.add(value.doc, PICKED, [value], "type")
            return
        doc, sentences = (value, value.sentences) if is_a(value, "stanza", "Document") else (value.doc, [value])
        self.passage(doc)
        if value.ents or any(token.ner for sentence in sentences for token in sentence.tokens):
            self.add(doc, "ents", value.ents, "type")

    def flair(self, value: Any) -> None:
        if is_a(value, "flair", "Label"):
            layers = value.data_point.annotation_layers
            labelled = {name: [value] for name, labels in layers.items() if value in labels}
        else:
            labelled = value.annotation_layers
        if is_a(value, "flair", "Sentence"):
            # Flair leaves no trace of a tagger that found nothing.
            self.passage(value, value.start_position).layers.setdefault("ner", [])
        elif not any(labelled.values()):
            raise unknown(value, "has no label")
        for name, labels in labelled.items():
            for label in labels:
                if is_a(label.data_point, "flair", "Span", "Token"):
                    self.flair_label(name, label)
                elif label is value:
                    raise unknown(value, "is the label of no span")

    def flair_label(self, layer: str, label: Any) -> None:
        part, name = label.data_point, label.value
        passage = self.passage(part.sentence, part.sentence.start_position)
        if is_a(part, "flair", "Token"):
            self.token_layers[id(part.sentence), layer] = passage
            name = name if TAG.fullmatch(name) else f"I-{name}"
        entities = passage.layers.setdefault(layer, [])
        if name not in ("O", "_"):
            entities.append(Entity(part.start_position, part.end_position, labels_of(name)))

    def finished(self) -> list[Passage]:
        for (_, layer), passage in self.token_layers.items():
            document = Document("", passage.text, passage.layers[layer])
            join_pieces([document])
            passage.layers[layer] = document.entities
        return list(self.passages.values())
