"""Writers for the property tests, as in `dialects.py`."""

import json
from itertools import chain

from formats.dialects import Style, lines, text_and_spans, text_of

QUOTED = Style(quoted=True)


def spans_of(document, name, counting="code points"):
    return [(*span.values(),) for span in Style(counting, quoted=True).spans(document, name)]


def bioes(sentence, name, last="E", single="S"):
    tags = sentence.tags(name)
    for first, stop, label in sentence.layers[name]:
        tags[stop - 1] = f"{single if stop - first == 1 else last}-{label}"
    return tags


def docbin(documents, layers, style):
    """Its decoys are span groups."""
    from spacy.tokens import Doc, DocBin, Span
    from spacy.vocab import Vocab

    vocab, docs = Vocab(), []
    for each in chain.from_iterable(documents):
        docs.append(Doc(vocab, each.words, ents=each.tags(layers[0])))
        for group, name in zip(("sc", "other"), layers[1:], strict=False):
            docs[-1].spans[group] = [Span(docs[-1], first, stop, "TOPIC") for first, stop, _ in each.layers[name]]
    return DocBin(docs=docs).to_bytes()


def spacy_v2(documents, layers, style):
    def sentence(each):
        pairs = enumerate(zip(each.words, bioes(each, layers[0], "L", "U"), strict=True))
        return {"tokens": [{"id": n, "orth": word, "tag": "NN", "ner": tag} for n, (word, tag) in pairs]}

    paragraphs = [{"raw": None, "sentences": list(map(sentence, each))} for each in documents]
    return json.dumps([{"id": 0, "paragraphs": paragraphs}], indent=1)


def stanza(documents, layers, style):
    """Its decoys are the tags of each of several models."""

    def sentence(each):
        tokens, number = [], 1
        for word, *tags in zip(each.words, *(bioes(each, name) for name in layers), strict=True):
            parts = ["se", "em"] if word == "sem" else []
            tokens.append({"id": [number, number + 1] if parts else number, "text": word, "ner": tags[0]})
            tokens[-1]["multi_ner"] = tags
            tokens += [{"id": number + n, "text": part} for n, part in enumerate(parts)]
            number += len(parts) or 1
        return tokens

    return lines(list(map(sentence, each)) for each in documents)


def flair(documents, layers, style):
    def entity(start, end, label, words):
        return {"text": words, "start_pos": start, "end_pos": end, "labels": [{"value": label, "confidence": 0.9}]}

    return lines(
        {"text": text_of(each), "labels": [], "entities": [entity(*span) for span in spans_of(each, layers[0])]}
        for each in documents
    )


def argilla(documents, layers, style):
    """Its decoys are a draft, and a response that was discarded."""
    statuses = ["submitted", "draft", "discarded"][: len(layers)]
    return lines(
        {
            "text": text_of(each),
            "ner.responses": [style._replace(quoted=False).spans(each, name) for name in layers],
            "ner.responses.users": [f"user-{name}" for name in layers],
            "ner.responses.status": statuses,
        }
        for each in documents
    )


def comprehend_response(document, name):
    keys = "BeginOffset", "EndOffset", "Type", "Text"
    return {"Entities": [dict(zip(keys, span, strict=True), Score=0.9) for span in spans_of(document, name)]}


def azure_response(document, name):
    entities = [
        {"text": words, "category": label, "offset": start, "length": end - start, "confidenceScore": 0.9}
        for start, end, label, words in spans_of(document, name, "UTF-16")
    ]
    results = {"documents": [{"id": "1", "entities": entities, "warnings": []}], "errors": [], "modelVersion": "1"}
    return {"kind": "EntityRecognitionResults", "results": results}


def google_response(document, name):
    entities = [
        {"name": words, "type": label, "mentions": [{"text": {"content": words, "beginOffset": start}}]}
        for start, _, label, words in spans_of(document, name, "bytes")
    ]
    return {"entities": entities[::-1], "language": "pt"}


def with_texts(response):
    def write(documents, layers, style):
        return lines({"text": text_of(each), "response": response(each, layers[0])} for each in documents)

    return write


def langextract(documents, layers, style):
    def extraction(start, end, label, words):
        interval = {"start_pos": start, "end_pos": end}
        return {"extraction_class": label, "extraction_text": words, "char_interval": interval}

    return lines(
        {"extractions": [extraction(*span) for span in spans_of(each, layers[0])]}
        | {"text": text_of(each), "document_id": f"doc_{number}"}
        for number, each in enumerate(documents)
    )


def cluener(documents, layers, style):
    records = []
    for each in documents:
        text, spans = text_and_spans(each, layers[0])
        records.append({"text": text, "label": {}})
        for start, end, label in spans:
            records[-1]["label"].setdefault(label, {}).setdefault(text[start:end], []).append([start, end - 1])
    return lines(records)


def spert(documents, layers, style):
    def entities(each):
        return [{"type": label, "start": first, "end": stop} for first, stop, label in each.layers[layers[0]]]

    sentences = chain.from_iterable(documents)
    return json.dumps([{"tokens": each.words, "entities": entities(each), "relations": []} for each in sentences])


RESPONSES = {"comprehend": comprehend_response, "azure": azure_response, "google": google_response}
WRITERS = {each.__name__: each for each in (docbin, spacy_v2, stanza, flair, argilla, langextract, cluener, spert)} | {
    name: with_texts(response) for name, response in RESPONSES.items()
}
