"""The benchmarks' corpus as tools and services write it, a sentence to a document."""

from itertools import accumulate

import msgspec


def chunks(tags):
    """The first token, the one after the last, and the label. An I that continues nothing begins one."""
    found = []
    for n, tag in enumerate(tags):
        if tag[0] == "I" and found and found[-1][1:] == [n, tag[2:]]:
            found[-1][1] += 1
        elif tag != "O":
            found.append([n, n + 1, tag[2:]])
    return found


def starts_of(words):
    return list(accumulate((len(word) + 1 for word in words), initial=0))


def spans(words, tags):
    """Start, end, label and words."""
    starts = starts_of(words)
    return [(starts[a], starts[b] - 1, label, " ".join(words[a:b])) for a, b, label in chunks(tags)]


def with_ends(tags, last, single):
    tags = list(tags)
    for first, stop, label in chunks(tags):
        tags[first] = f"B-{label}"
        tags[stop - 1] = f"{single if stop - first == 1 else last}-{label}"
    return tags


def by_sentence(record, as_list=False):
    def write(path, words, tags):
        records = [record(number, *each) for number, each in enumerate(zip(words, tags, strict=True), 1)]
        path.write_bytes(msgspec.json.encode(records) if as_list else msgspec.json.Encoder().encode_lines(records))
        return path

    return write


def docbin(path, words, tags):
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    vocab = Vocab()
    DocBin(docs=(Doc(vocab, own, ents=list(each)) for own, each in zip(words, tags, strict=True))).to_disk(path)
    return path


def spacy_v2(number, words, tags):
    pairs = enumerate(zip(words, with_ends(tags, "L", "U"), strict=True))
    tokens = [{"id": n, "orth": word, "ner": tag} for n, (word, tag) in pairs]
    return {"id": number, "paragraphs": [{"raw": " ".join(words), "sentences": [{"tokens": tokens}]}]}


def stanza(number, words, tags):
    rows = enumerate(zip(words, with_ends(tags, "E", "S"), starts_of(words), strict=False), 1)
    return [
        {"id": n, "text": word, "start_char": start, "end_char": start + len(word), "ner": tag}
        for n, (word, tag, start) in rows
    ]


def flair(number, words, tags):
    def labelled(start, words, *labels):
        labels = [{"value": label, "confidence": 0.9} for label in labels]
        return {"text": words, "start_pos": start, "end_pos": start + len(words), "labels": labels}

    entities = [labelled(start, own, label) for start, _, label, own in spans(words, tags)]
    tokens = list(map(labelled, starts_of(words), words))
    return {"text": " ".join(words), "labels": [], "entities": entities, "relations": [], "tokens": tokens}


def argilla(number, words, tags):
    value = [{"label": label, "start": start, "end": end} for start, end, label, _ in spans(words, tags)]
    answers = {"suggestions": {}, "responses": {"ner": [{"value": value, "user_id": "u"}]}, "status": "completed"}
    return {"id": str(number), "fields": {"text": " ".join(words)}, "metadata": {}} | answers


def comprehend(number, words, tags):
    keys = "BeginOffset", "EndOffset", "Type", "Text"
    entities = [dict(zip(keys, span, strict=True), Score=0.9) for span in spans(words, tags)]
    return {"id": number, "text": " ".join(words), "response": {"Entities": entities}}


def azure(number, words, tags):
    entities = [
        {"text": own, "category": label, "offset": start, "length": end - start, "confidenceScore": 0.9}
        for start, end, label, own in spans(words, tags)
    ]
    return {"id": str(number), "text": " ".join(words), "entities": entities, "warnings": []}


def google(number, words, tags):
    entities = [
        {"name": own, "type": label, "mentions": [{"text": {"content": own, "beginOffset": start}, "type": "PROPER"}]}
        for start, _, label, own in spans(words, tags)
    ]
    return {"id": number, "text": " ".join(words), "response": {"entities": entities, "language": "en"}}


def langextract(number, words, tags):
    extractions = [
        {"extraction_class": label, "extraction_text": own, "char_interval": {"start_pos": start, "end_pos": end}}
        for start, end, label, own in spans(words, tags)
    ]
    return {"extractions": extractions, "text": " ".join(words), "document_id": f"doc_{number}"}


def cluener(number, words, tags):
    by_label = {}
    for start, end, label, own in spans(words, tags):
        by_label.setdefault(label, {}).setdefault(own, []).append([start, end - 1])
    return {"text": " ".join(words), "label": by_label}


def spert(number, words, tags):
    entities = [{"type": label, "start": first, "end": stop} for first, stop, label in chunks(tags)]
    return {"tokens": words, "entities": entities, "relations": [], "orig_id": number}


WRITERS = {
    "spacy-docbin": docbin,
    "spacy-v2": by_sentence(spacy_v2, as_list=True),
    "stanza": by_sentence(stanza, as_list=True),
    "flair": by_sentence(flair),
    "argilla": by_sentence(argilla, as_list=True),
    "comprehend": by_sentence(comprehend),
    "azure": by_sentence(azure),
    "google": by_sentence(google),
    "langextract": by_sentence(langextract),
    "cluener": by_sentence(cluener),
    "spert": by_sentence(spert, as_list=True),
}
