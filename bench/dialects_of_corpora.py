"""The benchmark corpus in the dialects of annotated corpora. Each writer takes words and IOB2 tags by sentence."""

import json
from xml.sax.saxutils import escape, quoteattr

SENTENCES = 40
"""In a document: about as many tokens as a clinical note or a news story has."""


def _chunks(tags):
    """As the first token, the one after the last, and a label. An I that continues nothing begins one."""
    chunks = []
    for at, tag in enumerate(tags):
        if tag[0] == "I" and chunks and chunks[-1][1:] == [at, tag[2:]]:
            chunks[-1][1] += 1
        elif tag != "O":
            chunks.append([at, at + 1, tag[2:]])
    return chunks


def _documents(words, tags):
    for number, at in enumerate(range(0, len(words), SENTENCES), 1):
        yield number, list(zip(words[at : at + SENTENCES], tags[at : at + SENTENCES], strict=True))


def _standoff(words, tags):
    """Each document's number and text, and its entities as a start, an end, their words and a label."""
    for number, sentences in _documents(words, tags):
        text, entities = "", []
        for own, own_tags in sentences:
            for first, stop, label in _chunks(own_tags):
                start, quote = len(text) + sum(map(len, own[:first])) + first, " ".join(own[first:stop])
                entities.append((start, start + len(quote), quote, label))
            text += " ".join(own) + " "
        yield number, text[:-1], entities


def _saved(path, lines):
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def webanno(path, words, tags):
    lines = ["#FORMAT=WebAnno TSV 3.3", "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value"]
    at, spans = 0, 0
    for number, (own, own_tags) in enumerate(zip(words, tags, strict=True), 1):
        cells = ["_\t_"] * len(own)
        for first, stop, label in _chunks(own_tags):
            mark = f"[{(spans := spans + 1)}]" if stop - first > 1 else ""
            cells[first:stop] = [f"*{mark}\t{label}{mark}"] * (stop - first)
        lines += ["", "#Text=" + " ".join(own).replace("\\", "\\\\")]
        for place, (word, cell) in enumerate(zip(own, cells, strict=True), 1):
            end = at + len(word.encode("utf-16-le")) // 2
            lines.append(f"{number}-{place}\t{at}-{end}\t{word}\t{cell}\t")
            at = end + 1
    return _saved(path, lines)


def ontonotes(path, words, tags):
    lines = []
    for number, sentences in _documents(words, tags):
        lines.append(f"#begin document (nw/{number}); part 000")
        for own, own_tags in sentences:
            cells = ["*"] * len(own)
            for first, stop, label in _chunks(own_tags):
                cells[stop - 1] = "*)"
                cells[first] = f"({label}*" if stop - first > 1 else f"({label})"
            lines += [f"nw/{number} 0 {at} {word} NN * - - - - {cells[at]} -" for at, word in enumerate(own)]
            lines.append("")
        lines.append("#end document")
    return _saved(path, lines)


def bioc_xml(path, words, tags):
    lines = ["<collection><source/><date/><key/>"]
    for number, text, entities in _standoff(words, tags):
        lines.append(f"<document><id>{number}</id><passage><offset>0</offset><text>{escape(text)}</text>")
        lines += [
            f'<annotation id="{at}"><infon key="type">{label}</infon>'
            f'<location offset="{start}" length="{end - start}"/><text>{escape(quote)}</text></annotation>'
            for at, (start, end, quote, label) in enumerate(entities)
        ]
        lines.append("</passage></document>")
    return _saved(path, [*lines, "</collection>"])


def bioc_json(path, words, tags):
    def annotation(start, end, quote, label):
        return {"infons": {"type": label}, "text": quote, "locations": [{"offset": start, "length": end - start}]}

    documents = [
        {
            "id": str(number),
            "infons": {},
            "passages": [{"offset": 0, "text": text, "annotations": [annotation(*each) for each in entities]}],
        }
        for number, text, entities in _standoff(words, tags)
    ]
    return _saved(path, [json.dumps({"documents": documents})])


def pubtator(path, words, tags):
    lines = []
    for number, text, entities in _standoff(words, tags):
        lines += [f"{number}|t|{text}", f"{number}|a|"]
        lines += ["\t".join(map(str, [number, *entity, "-"])) for entity in entities]
        lines.append("")
    return _saved(path, lines)


def standoff_xml(path, words, tags):
    """A folder, with a file for each document."""
    path.mkdir(exist_ok=True)
    for number, text, entities in _standoff(words, tags):
        marks = [
            f'<PHI id="P{at}" start="{start}" end="{end}" text={quoteattr(quote)} TYPE="{label}"/>'
            for at, (start, end, quote, label) in enumerate(entities)
        ]
        _saved(path / f"{number}.xml", [f"<deIdi2b2><TEXT>{escape(text)}</TEXT><TAGS>", *marks, "</TAGS></deIdi2b2>"])
    return path


def word_tag(path, words, tags):
    return _saved(path, [" ".join(map("/".join, zip(*each, strict=True))) for each in zip(words, tags, strict=True)])


WRITERS = {
    "webanno": webanno,
    "ontonotes": ontonotes,
    "bioc-xml": bioc_xml,
    "bioc-json": bioc_json,
    "pubtator": pubtator,
    "standoff-xml": standoff_xml,
    "word-tag": word_tag,
}
