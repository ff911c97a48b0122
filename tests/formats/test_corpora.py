"""The dialects of annotated corpora, with what their real files hold."""

import json

import pytest
from msgspec.structs import replace

import harem
from harem.formats.reading import read_gold, read_run
from harem.settings.declared import DEFAULTS


def found(collection):
    """Each entity as its words, less any gaps, and its label."""
    entities = []
    for document in collection.documents():
        for each in document.entities:
            edges = [each.start, *(edge for gap in each.gaps for edge in gap), each.end]
            words = "…".join(document.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
            entities.append(f"{words}:{each.labels[0][0] if each.labels else ''}")
    return sorted(entities)


@pytest.fixture
def read(file):
    return lambda text, **settings: found(read_gold(file("gold", text), replace(DEFAULTS, **settings)))


@pytest.fixture
def refusal(read):
    def refused(text):
        with pytest.raises(harem.InputError) as error:
            read(text)
        return str(error.value)

    return refused


NAMED_ENTITY = "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|value"


def webanno(declarations, *lines):
    rows = [line if line[:1] in ("#", "") else line.replace(" ", "\t") + "\t" for line in lines]
    return "\n".join(["#FORMAT=WebAnno TSV 3.3", *declarations, "", "", *rows, ""])


def test_webanno_has_stacked_sub_token_and_cross_sentence_spans(read):
    text = webanno(
        [NAMED_ENTITY],
        "#Sentence.id=s1",
        "#Text=😀 Banco Faro",
        "#Text=ex-Porto St.",
        "1-1 0-2 😀 _",
        r"1-2 3-8 Banco A\_\|B[1]",
        r"1-3 9-13 Faro A\_\|B[1]|LOC[2]",
        "1-4 14-22 ex-Porto _",
        "1-4.1 17-22 Porto LOC",
        "1-5 23-26 St. PER[3]",
        "",
        r"#Text=Rui a\\b",
        "2-1 27-30 Rui PER[3]",
        r"2-2 31-34 a\b *",
    )
    assert read(text) == ["Banco Faro:A_|B", "Faro:LOC", "Porto:LOC", "St.\nRui:PER", "a\\b:"]


def test_webanno_counted_in_code_points_from_each_sentence(read):
    lines = ["#Text=😀 Rui", "1-1 0-1 😀 _", "1-2 2-5 Rui PER", "", "#Text=Faro", "2-1 0-4 Faro LOC"]
    assert read(webanno([NAMED_ENTITY], *lines)) == ["Faro:LOC", "Rui:PER"]


def test_webanno_offers_its_span_layers_and_passes_over_links_and_chains(read, refusal):
    declarations = [
        NAMED_ENTITY,
        "#T_SP=webanno.custom.Term|ROLE_webanno.custom.Term:of_webanno.custom.TermLink|webanno.custom.Term|kind|sure",
        "#T_SP=webanno.custom.Place|",
        "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink|referenceType|referenceRelation",
    ]
    lines = ["#Text=Rui Faro", "1-1 0-3 Rui PER of 1-2 NAME true _ pr[1] *->1-1", "1-2 4-8 Faro _ _ _ _ _ * _ _"]
    text = webanno(declarations, *lines)
    assert all(f"--gold-column {name} " in refusal(text) for name in ("NamedEntity.value", "Term.kind", "Place"))
    assert read(text, column="Term") == ["Rui:NAME"]
    assert read(text, column="value,Place") == ["Faro:Place", "Rui:PER"]


def test_a_webanno_folder_may_have_a_document_with_no_layer(file):
    file("all/a.tsv", webanno([NAMED_ENTITY], "#Text=Rui", "1-1 0-3 Rui PER"))
    folder = file("all/b.tsv", webanno([], "#Text=Nada", "1-1 0-4 Nada")).parent
    assert found(read_gold(folder, DEFAULTS)) == ["Rui:PER"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["1-1 0-3 Rui PER[1]", "1-2 4-6 em _", "1-3 7-11 Faro PER[1]"], "line 8: this span has the number"),
        (["1-1 0-3 Rui _", "1-2 4-6 Faro LOC"], "line 7: the offsets 4 to 6 select “em”"),
        (["1-1 0-3 Rui PER[1]", "1-2 4-6 em LOC[1]"], "line 7: this span has the number"),
        (["1-1 0-3 Rui _", "1-2 4-6 em"], "line 7: .* has 3 columns"),
        (["1-1 0-3 Rui PER[1"], "line 6: .* is not a value"),
        (["1-1 0 Rui PER"], "line 6: “0” stands where offsets"),
        (["1-1 0-3 Rui PER", "#FORMAT=WebAnno TSV 3.3"], "line 7: another export"),
    ],
)
def test_damaged_webanno_is_refused(read, rows, cause):
    with pytest.raises(harem.InputError, match=cause):
        read(webanno([NAMED_ENTITY], "#Text=Rui em Faro", *rows))


def conll2012(*cells, more="(ARG0*) -"):
    rows = [f"bc/a 0 {n} w{n} NNP (NP*) - - - Ana {cell} {more}\n" for n, cell in enumerate(cells)]
    return "#begin document (bc/a); part 000\n" + "".join(rows) + "\n#end document\n"


def test_ontonotes_has_nested_brackets_and_parts(file):
    gold = read_gold(file("gold", conll2012("(ORG(GPE*", "*)", "*)") + conll2012("*", "(LAW)", more="-")), DEFAULTS)
    assert found(gold) == ["w0 w1 w2:ORG", "w0 w1:GPE", "w1:LAW"]
    assert [head.id for head in gold.texts.heads] == ["bc/a"]


def test_ontonotes_never_takes_the_parse_or_the_arguments(read):
    assert read(conll2012("*", "*")) == []
    assert read("Rui NNP (S(NP* (PER* (A0*\n# NNP *) *) *)\nleft VBD (VP*)) * (V*)\n") == ["Rui #:PER"]
    assert read("Rui NNP (TOP* B-PER\nleft VBD *) O\n") == ["Rui:PER"]


@pytest.mark.parametrize("answer", ["(GPE)", "B-GPE"])
def test_a_column_added_to_ontonotes_is_the_run(file, answer):
    gold = read_gold(file("gold", conll2012("(GPE)", "(ORG)")), DEFAULTS)
    run = file("run", conll2012("(GPE)", "(ORG)", more=f"(V*) - {answer}"))
    assert found(read_run(run, gold, DEFAULTS)) == ["w0:GPE", "w1:GPE"]


def test_damaged_ontonotes_is_refused(refusal):
    assert "line 2: this bracket is not closed" in refusal(conll2012("(ORG*", "(GPE)") + conll2012("*)"))
    assert "line 3: a bracket closes here" in refusal(conll2012("(ORG)", "*)"))
    assert "line 3: “ORG” stands where a bracket" in refusal(conll2012("(ORG)", "ORG"))
    assert "line 3: this line has 12 columns" in refusal(conll2012("(ORG)", ""))


TITLE, ABSTRACT = "Sjögren's and β-blockers.", "Renal and hepatic failure after naïve aspirin."
DISEASES = ["Renal…failure:Disease", "Sjögren's:Disease", "aspirin:Chemical"]


def bioc_collection(size, by_sentence):
    bioc = pytest.importorskip("bioc")
    document, offset = bioc.BioCDocument(), 0
    document.id = "77"
    mentions = [("Disease", "Sjögren's")], [("Disease", "Renal", "failure"), ("Chemical", "aspirin")]
    for text, own in zip((TITLE, ABSTRACT), mentions, strict=True):
        passage = bioc.BioCPassage()
        part = bioc.BioCSentence() if by_sentence else passage
        part.text, part.offset, passage.offset = text, offset, offset
        for label, *words in own:
            annotation = bioc.BioCAnnotation()
            annotation.id, annotation.text, annotation.infons = words[0], " ".join(words), {"type": label, "MESH": "D1"}
            for word in words:
                annotation.add_location(bioc.BioCLocation(offset + size(text[: text.index(word)]), size(word)))
            (document if label == "Chemical" else part).add_annotation(annotation)
        if by_sentence:
            passage.add_sentence(part)
        document.add_passage(passage)
        offset += size(text) + 1
    document.add_relation(bioc.BioCRelation())
    return bioc.BioCCollection.of_documents(document)


@pytest.mark.parametrize("by_sentence", [False, True])
@pytest.mark.parametrize("size", [len, lambda text: len(text.encode())], ids=["characters", "bytes"])
@pytest.mark.parametrize("notation", ["biocxml", "biocjson"])
def test_what_the_bioc_library_writes(read, notation, size, by_sentence):
    assert read(pytest.importorskip(f"bioc.{notation}").dumps(bioc_collection(size, by_sentence))) == DISEASES


def test_pubtator_centrals_json(read):
    document = pytest.importorskip("bioc.biocjson").toJSON(bioc_collection(len, False).documents[0])
    document["passages"][0]["annotations"][0]["infons"] |= {"valid": True, "normalized": [1], "biotype": "disease"}
    for text in json.dumps({"PubTator3": [document]}), json.dumps([document]), json.dumps(document):
        assert read(text) == DISEASES


def bioc_json(*annotations):
    """Each is an offset, a length and infons."""
    own = [{"infons": infons, "locations": [{"offset": at, "length": size}]} for at, size, infons in annotations]
    return json.dumps({"documents": [{"id": "1", "passages": [{"text": "renal or liver pain", "annotations": own}]}]})


def test_bioc_leaves_out_index_terms_and_the_parts_of_a_composite(read):
    part = {"type": "D", "CompositeRole": "IndividualMention"}
    text = bioc_json((0, 19, {"type": "D"}), (9, 10, part), (0, 0, {"type": "MeSH_Indexing_Chemical"}))
    assert read(text) == ["renal or liver pain:D"]


def test_bioc_has_layers_in_its_infons(read, refusal):
    twice = bioc_json((0, 5, {"type": "A", "annotator": "ana"}), (0, 5, {"type": "B", "annotator": "rui"}))
    assert "--gold-column rui" in refusal(twice)
    assert read(twice, column="rui") == ["renal:B"]
    unusual = bioc_json((0, 5, {"kind": "A"}))
    assert "--gold-column: kind" in refusal(unusual)
    assert read(unusual, column="kind") == ["renal:A"]


def test_what_the_bioc_library_writes_as_pubtator(read):
    pubtator = pytest.importorskip("bioc.pubtator")
    document = pubtator.PubTator("77", TITLE, ABSTRACT)
    start, words = len(TITLE) + 1, "Renal and hepatic failure"
    parts = ["Renal failure|hepatic failure"]
    document.add_annotation(pubtator.PubTatorAnn("77", start, start + len(words), words, "Disease", "D1|D2", parts))
    document.add_relation(pubtator.PubTatorRel("77", "CID", "123", "456"))
    assert read(str(document)) == [f"{words}:Disease"]


def test_pubtator_accounts_for_every_line(read, refusal, file):
    text = '1|t|A " b " c\n1|a|\n1\t0\t9\tA   b   c\tX\n'
    assert read(text) == ['A " b " c:X']
    assert found(read_run(file("run", "1\t0\t1\tA\tY\t-\n"), read_gold(file("gold", text), DEFAULTS), DEFAULTS)) == [
        "A:Y"
    ]
    assert "line 4: not a title" in refusal(text + "1\t0\t1\tA\n")
    assert "line 4: no line “2|t|…”" in refusal(text + "2\t0\t1\tA\tX\n")
    assert "line 4: the offsets 0 to 1 select “A”" in refusal(text + "1\t0\t1\tZ\tX\n")


def standoff(*tags):
    return "<task>\n<TEXT><![CDATA[\nRui <b>\nVaz & Faro]]></TEXT>\n<TAGS>\n" + "\n".join(tags) + "</TAGS></task>"


def test_standoff_xml_takes_the_label_that_its_corpus_scores(read):
    i2b2 = standoff('<NAME id="P0" start="1" end="4" text="Rui" TYPE="PATIENT" comment=""/>')
    assert (read(i2b2), read(i2b2, column="element")) == (["Rui:PATIENT"], ["Rui:NAME"])
    mae = standoff(
        '<PER id="P0" spans="1~4,9~12" text="Rui ... Vaz" type="full"/>',
        '<TOPIC id="T0" spans="-1~-1" text=""/>',
        '<LIVES id="L0" fromID="P0" fromText="Rui" toID="P0" toText="Rui"/>',
    )
    assert (read(mae), read(mae, column="type")) == (["Rui…Vaz:PER"], ["Rui…Vaz:full"])
    assert read(standoff('<entity start="15" end="19" label="LOC"/>')) == ["Faro:LOC"]


def test_standoff_xml_that_cannot_be_placed_is_refused(refusal):
    assert "line 6: the offsets 1 to 4 select" in refusal(standoff('<N start="1" end="4" text="Ana"/>'))
    assert "line 6: the tag for “Rui” has no start" in refusal(standoff('<N from="1" to="4" text="Rui"/>'))
    assert "tags with no offsets" in refusal(standoff('<ABDOMINAL met="met"/>'))


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("AC/DC/ORG and/or/O 1\\/2/NUM //O I/O-bound/O http://a.pt/O/b/O ./O\n", ["1/2:NUM", "AC/DC:ORG"]),
        ("in/O Faro/LOCATION \nPorto/LOCATION too/O \n", ["Faro:LOCATION", "Porto:LOCATION"]),
        ("Rui/PERSON did/On't/O go/O (/OFaro/LOCATION)/O,/O no/O./O", ["Faro:LOCATION", "Rui:PERSON"]),
        ("Rui/B-PER\nVaz/I-PER\n\nem/O\n", ["Rui Vaz:PER"]),
        ("Rui/NNP/B-PER left/VBD/O ././O\n", ["Rui:PER"]),
        ("a/O </O b/O >/O Rui/PER\n", ["Rui:PER"]),
    ],
)
def test_words_with_slashed_tags(read, text, entities):
    assert read(text) == entities


def test_what_only_looks_like_slashed_tags_is_refused(refusal):
    assert "parts of speech" in refusal("The/DT dog/NN barks/VBZ ./.\nIt/PRP is/VBZ Rui/NNP ./.\n")
    assert "line 2: “left” is not a word" in refusal("Rui/PER and/O Ana/PER and/O I/O\nleft ./O\n")
    for text in "He and/or she has 1/2 of the I/O.\n", "http://a.pt/O\nhttps://b.pt/NEWS\n", "usr/bin\netc/hosts\n":
        assert "no annotation in a known format" in refusal(text)
