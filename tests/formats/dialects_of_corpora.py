"""Writers for the property tests, as in `dialects.py`."""

import json
from itertools import chain, count
from xml.sax.saxutils import quoteattr

from formats.dialects import Style, text_of, utf16


def webanno(documents, layers, style):
    """Its decoys are parts of speech, the entities' identifiers and a relation layer."""
    lines = [
        "#FORMAT=WebAnno TSV 3.3",
        "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue",
        "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value",
        "#T_RL=webanno.custom.Link|kind|BT_de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity",
        "",
    ]
    at, spans = 0, count(1)
    for number, sentence in enumerate(chain.from_iterable(documents), 1):
        cells = ["_\t_\t_\t_"] * len(sentence.words)
        for first, stop, label in sentence.layers[layers[0]]:
            mark = f"[{next(spans)}]" if stop - first > 1 else ""
            cells[first:stop] = [f"Q{first}{mark}\t{label}{mark}\tORG\t{number}-1"] * (stop - first)
        lines += ["", f"#Text={' '.join(sentence.words)}"]
        for place, word in enumerate(sentence.words):
            lines.append(f"{number}-{place + 1}\t{at}-{at + utf16(word)}\t{word}\tNN\t{cells[place]}\t")
            at += utf16(word) + 1
    return "\n".join(lines) + "\n"


def _brackets(size, spans):
    cells = ["*"] * size
    for first, stop, label in spans:
        cells[stop - 1] = "*)"
        cells[first] = f"({label}*" if stop - first > 1 else f"({label})"
    return cells


def ontonotes(documents, layers, style):
    """Each sentence is a part. Its decoys are the parse, and the arguments of a varying number of predicates."""
    lines = []
    for number, document in enumerate(documents):
        for part, sentence in enumerate(document):
            size = len(sentence.words)
            parse, entities = _brackets(size, [(0, size, "TOP")]), _brackets(size, sentence.layers[layers[0]])
            arguments = [_brackets(size, [(0, 2, "ARG0"), (2, 3, "V")])] * part
            lines.append(f"#begin document (nw/{number}); part {part:03}")
            for at, word in enumerate(sentence.words):
                rest = "  ".join(column[at] for column in [entities, *arguments])
                lines.append(f"nw/{number} {part} {at:>3} {word:>12} NN {parse[at]} - - - - {rest} (7)")
            lines += ["", "#end document"]
    return "\n".join(lines) + "\n"


def _passages(document, name, style):
    """A sentence to each, as its offset, its text and its spans; in bytes or else in characters."""
    style = Style("bytes" if style.counting == "bytes" else "code points", quoted=style.quoted)
    at = 0
    for sentence in document:
        text, spans = text_of([sentence]), style.spans([sentence], name)
        yield at, text, [span | {"start": at + span["start"], "length": span["end"] - span["start"]} for span in spans]
        at += len(text.encode() if style.counting == "bytes" else text) + 1


def bioc_xml(documents, layers, style):
    lines = ["<collection><source/>"]
    for number, document in enumerate(documents):
        lines.append(f"<document><id>bioc-{number}</id>")
        for offset, text, spans in _passages(document, layers[0], style):
            lines.append(f"<passage><offset>{offset}</offset><text>{text}</text>")
            lines += [
                f'<annotation><infon key="type">{span["label"]}</infon><infon key="identifier">ORG</infon>'
                f'<location offset="{span["start"]}" length="{span["length"]}"/>'
                f"<text>{span.get('text', '')}</text></annotation>"
                for span in spans
            ]
            lines.append("</passage>")
        lines.append("</document>")
    return "\n".join([*lines, "</collection>"])


def bioc_json(documents, layers, style):
    """With sentences in one passage."""

    def annotation(span):
        location = {"offset": span["start"], "length": span["length"]}
        return {"infons": {"type": span["label"]}, "text": span.get("text"), "locations": [location]}

    def passage(document):
        sentences = [
            {"offset": offset, "text": text, "annotations": list(map(annotation, spans))}
            for offset, text, spans in _passages(document, layers[0], style)
        ]
        return {"offset": 0, "sentences": sentences}

    return json.dumps(
        {"documents": [{"id": f"bioc-{n}", "passages": [passage(each)]} for n, each in enumerate(documents)]}
    )


def pubtator(documents, layers, style):
    """Its decoy is a relation."""
    lines = []
    for number, document in enumerate(documents, 9000):
        title, _, abstract = text_of(document).partition("\n")
        lines += [f"{number}|t|{title}", f"{number}|a|" + abstract.replace("\n", " ")]
        spans = Style("bytes" if style.counting == "bytes" else "code points", quoted=True).spans(document, layers[0])
        lines += [f"{number}\t{span['start']}\t{span['end']}\t{span['text']}\t{span['label']}\tD1" for span in spans]
        lines += [f"{number}\tCID\tD1\tD2", ""]
    return "\n".join(lines)


def standoff_xml(documents, layers, style):
    """A folder, whose decoys are the elements' names and a link."""
    files = {}
    for number, document in enumerate(documents):
        tags = "".join(
            f'<NAME start="{span["start"]}" end="{span["end"]}" text={quoteattr(span["text"])} '
            f'TYPE="{span["label"]}"/>\n'
            for span in style._replace(quoted=True).spans(document, layers[0])
        )
        text = f"<TEXT><![CDATA[{text_of(document)}]]></TEXT>"
        files[f"note-{number}.xml"] = f'<deIdi2b2>{text}\n<TAGS>\n{tags}<LINK fromID="P0" toID="P1"/></TAGS></deIdi2b2>'
    return files


def word_tag(documents, layers, style):
    """Its decoy is a part of speech before each tag."""
    between = "/NN/" if layers[1:] else "/"
    return "".join(
        " ".join(map(between.join, zip(each.words, each.tags(layers[0]), strict=True))) + "\n"
        for each in chain.from_iterable(documents)
    )


WRITERS = {
    writer.__name__: writer for writer in [webanno, ontonotes, bioc_xml, bioc_json, pubtator, standoff_xml, word_tag]
}
