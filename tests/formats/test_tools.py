"""What taggers, annotation tools and services write, in the shapes in which people save it."""

import json
import zlib

import pytest
from formats.dialects import corpus, json_spans, lines, text_of
from formats.dialects_of_tools import QUOTED, RESPONSES, WRITERS
from helpers import counts, kinds

import harem
from harem.base import limits
from harem.formats.json.spacy_strings import numbered_strings
from harem.formats.reading import read_gold
from harem.settings.declared import DEFAULTS

TEXTS = {"a": "Rui Vaz vive em Évora.", "b": "Nada aqui.", "c": "A Inês saiu de Faro."}
SPANS = {"a": [[0, 7, "PERSON"], [16, 21, "LOC"]], "b": [], "c": [[2, 6, "PERSON"], [15, 19, "LOC"]]}
PERFECT = 4, 4, 4


@pytest.fixture
def gold(file):
    return file("gold.jsonl", lines({"id": id, "text": text, "spans": SPANS[id]} for id, text in TEXTS.items()))


@pytest.fixture
def scores(file, gold):
    def of(run, **settings):
        content = run if isinstance(run, str | bytes) else json.dumps(run, indent=1)
        return counts(harem.evaluate(gold, file("run", content), **settings))

    return of


def quoted(id):
    return [(start, end, label, TEXTS[id][start:end]) for start, end, label in SPANS[id]]


def attributes(path):
    return read_gold(path, DEFAULTS).documents()[0].entities[0].attributes


@pytest.fixture
def docs():
    import spacy

    nlp = spacy.blank("pt")
    found = list(map(nlp, TEXTS.values()))
    for doc, spans in zip(found, SPANS.values(), strict=True):
        doc.ents = [doc.char_span(*span) for span in spans]
    return found


def saved(docs, **options):
    from spacy.tokens import DocBin

    return DocBin(docs=docs, **options).to_bytes()


def test_strings_have_the_numbers_that_spacy_gives_them():
    from spacy.strings import StringStore
    from spacy.symbols import IDS

    strings = [*(name for name in IDS if not name.startswith("DEPRECATED")), *("é😀x"[n % 3] * n for n in range(40))]
    numbers, names = numbered_strings(strings)
    known, store = dict(zip(numbers.tolist(), names, strict=True)), StringStore()
    assert [known[store.add(string)] for string in strings] == strings


def test_a_docbin_has_its_texts_and_ids(file, docs, scores):
    for doc, id in zip(docs, TEXTS, strict=True):
        doc.user_data["._.", "doc_id", None, None] = id
    content = saved(docs, store_user_data=True)
    assert {each.id: each.text for each in read_gold(file("own", content), DEFAULTS).documents()} == TEXTS
    assert scores(content) == PERFECT


@pytest.mark.parametrize("groups", [["sc", "other"], ["mine"]])
def test_a_docbin_without_ents_has_a_span_group(file, gold, docs, groups):
    for doc in docs:
        for number, group in enumerate(groups):
            doc.spans[group] = doc.ents[number:]
        doc.ents = []
    assert counts(harem.evaluate(file("own", saved(docs)), gold)) == PERFECT


def test_a_docbin_may_keep_the_gold_in_its_ents(docs, scores):
    for doc in docs:
        doc.spans["found"] = doc.ents[:1]
    assert scores(saved(docs)) == (2, 4, 2)


def test_a_docbin_that_cannot_be_read_is_refused(docs, scores, monkeypatch):
    with pytest.raises(harem.InputError, match="ENT_IOB"):
        scores(saved(docs, attrs=["LEMMA"]))
    with pytest.raises(harem.InputError, match="not a sound DocBin"):
        scores(saved(docs)[:-9])
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    with pytest.raises(harem.InputError, match="over the limit"):
        scores(zlib.compress(zlib.decompress(saved(docs)) + bytes(2 << 20)))


def test_spacys_training_json(file, gold, docs, scores):
    from spacy.training import docs_to_json

    for doc in docs:
        for token in doc:
            token.is_sent_start = token.i == 0
    whole = docs_to_json(docs)
    assert (
        scores([whole]) == scores(whole) == scores([docs_to_json(*each) for each in zip(docs, range(3), strict=True)])
    )
    assert scores(whole) == PERFECT
    whole["paragraphs"][0]["sentences"][0]["tokens"][4]["ner"] = "-"
    assert counts(harem.evaluate(file("unknown", json.dumps(whole)), gold)) == (3, 3, 3)


def test_stanzas_documents_however_they_are_listed(file):
    documents = corpus(2)
    clean = file("clean", json_spans(documents, ["gold"], QUOTED))
    own = [json.loads(line) for line in WRITERS["stanza"](documents, ["gold"], QUOTED).splitlines()]
    shapes = own, [sentence for each in own for sentence in each], [{"sentences": each} for each in own]
    for shape in shapes:
        assert harem.evaluate(clean, file("run", json.dumps(shape, indent=2))).measures["category"].f == 1


def test_stanza_without_its_tagger_is_refused(scores):
    with pytest.raises(harem.InputError, match="processor ner"):
        scores([[{"id": 1, "text": "Rui", "upos": "PROPN"}]])


def flairs(id):
    return [
        {"text": words, "start_pos": start, "end_pos": end, "labels": [{"value": label, "confidence": 0.5}]}
        for start, end, label, words in quoted(id)
    ]


def test_flairs_confidence_is_the_score(file):
    assert attributes(file("own", json.dumps({"text": TEXTS["a"], "entities": flairs("a")}))) == {"score": 0.5}


def test_flair_may_label_only_its_tokens(scores):
    tokens = [each | {"labels": [{"value": "S-LOC"}]} for each in flairs("a")[1:]]
    words = [{"text": word, "start_pos": 0, "end_pos": 0, "labels": []} for word in ("Rui", "Vaz", "vive", "em")]
    record = {"id": "a", "text": TEXTS["a"], "labels": [], "entities": [], "relations": [], "tokens": words + tokens}
    assert scores(record) == (1, 4, 1)


@pytest.mark.parametrize("copy", [flairs, SPANS.get])
def test_a_run_may_keep_the_gold_under_another_key(scores, copy):
    assert scores([{"text": text, "entities": flairs(id)[:1], "kept": copy(id)} for id, text in TEXTS.items()]) == (
        2,
        4,
        2,
    )


def test_the_tools_own_key_may_hold_the_gold(scores):
    records = [{"text": text, "entities": flairs(id), "mine": SPANS[id][:1]} for id, text in TEXTS.items()]
    assert scores(records) == (2, 4, 2)


def argillas(users, suggested=None, pending=""):
    def value(id, size):
        return [{"label": label, "start": start, "end": end} for start, end, label in SPANS[id][:size]]

    return [
        {
            "id": id,
            "fields": {"response": "Sim", "body": text},
            "responses": {"ner": [{"value": value(id, size), "user_id": user} for user, size in users.items()]},
            "suggestions": {"ner": {"value": value(id, suggested), "score": None}} if suggested else {},
            "status": "pending" if id == pending else "completed",
        }
        for id, text in TEXTS.items()
    ]


def test_argillas_responses_are_the_gold_and_its_suggestions_the_run(file, scores):
    both = argillas({"ana": 2, "rui": 2}, suggested=1)
    assert scores(both) == counts(harem.evaluate(file("both", json.dumps(both)))) == (2, 4, 2)
    assert scores(argillas({"ana": 2}, pending="c")) == (2, 4, 2)


def test_argillas_suggestions_are_never_gold(file, gold):
    with pytest.raises(harem.InputError, match="never gold"):
        harem.evaluate(file("own", json.dumps(argillas({}, suggested=2))), gold)


def test_argillas_users_who_disagree_are_layers(file, gold, scores):
    with pytest.raises(harem.InputError, match="--gold-column rui"):
        harem.evaluate(file("own", json.dumps(argillas({"ana": 2, "rui": 1}))), gold)
    assert scores(argillas({"ana": 2, "rui": 1}), run_column="rui") == (2, 4, 2)


def test_argilla_1(scores):
    records = [
        {"text": text, "tokens": text.split(), "annotation_agent": "ana", "status": "Validated"}
        | {"annotation": [[label, start, end] for start, end, label in SPANS[id]], "prediction": None}
        for id, text in TEXTS.items()
    ]
    assert scores(records) == PERFECT
    records[0]["status"] = "Discarded"
    assert scores(records) == (2, 4, 2)


@pytest.mark.parametrize("shape", ["in order", "by ID", "in an object", "in a folder"])
@pytest.mark.parametrize("service", RESPONSES)
def test_a_response_takes_the_golds_text(file, service, shape):
    documents = {f"d{number}": each for number, each in enumerate(corpus(3))}
    records = ({"id": id, "text": text_of(each), "spans": QUOTED.spans(each, "gold")} for id, each in documents.items())
    gold = file("gold", lines(records))
    responses = {id: RESPONSES[service](each, "gold") for id, each in documents.items()}
    if shape == "in a folder":
        run, *_ = [file(f"run/{id}.json", json.dumps(each)).parent for id, each in responses.items()]
    elif shape == "by ID":
        run = file("run", lines({"id": id, "response": each} for id, each in reversed(responses.items())))
    else:
        run = file("run", lines(responses.values()) if shape == "in order" else json.dumps(responses))
    result = harem.evaluate(gold, run)
    assert result.measures["category"].f == 1
    assert service in result.inputs["run"].dialect.lower()


def comprehends(id, is_pii=False):
    keys = ("BeginOffset", "EndOffset", "Type", "Text")[: 4 - is_pii]
    return {"Entities": [dict(zip(keys, span, strict=False), Score=0.9) for span in quoted(id)]}


@pytest.mark.parametrize("is_pii", [False, True])
def test_a_job_of_comprehend_is_in_no_order(scores, is_pii):
    by_line = [comprehends(id, is_pii) | {"File": "texts.txt", "Line": n} for n, id in enumerate(TEXTS)]
    by_file = [comprehends(id, is_pii) | {"File": f"{id}.txt"} for id in TEXTS]
    assert scores(lines(by_line[::-1])) == scores(lines(by_file[::-1])) == PERFECT


def test_a_document_that_failed_is_a_lost_answer(file, gold):
    results = [comprehends(id) | {"Index": n} for n, id in enumerate(TEXTS)]
    batch = {"ResultList": results[1:], "ErrorList": [{"Index": 0, "ErrorCode": "INTERNAL_SERVER_ERROR"}]}
    wrapped = [{"id": id, "response": None if id == "a" else comprehends(id)} for id in TEXTS]
    for run in batch, wrapped:
        result = harem.evaluate(gold, file("run", json.dumps(run)))
        assert (counts(result), kinds(result)) == ((2, 4, 2), ["lost-answer"])


def test_responses_that_nothing_ties_to_the_gold_are_refused(scores):
    for ids in "cba", "ac":
        with pytest.raises(harem.InputError, match="neither IDs nor order"):
            scores(lines(map(comprehends, ids)))


def test_what_is_no_response_is_refused(scores):
    with pytest.raises(harem.InputError, match="no response of AWS"):
        scores([{"id": "a", "response": comprehends("a")}, {"id": "c", "response": {"KeyPhrases": []}}])


def test_azure_counts_text_elements(file):
    text = "👩‍👩‍👧 Rui e Rui"
    entity = {"text": "Rui", "category": "Person", "offset": 2, "length": 3, "confidenceScore": 1}
    gold = file("gold", lines([{"id": "x", "text": text, "spans": [[6, 9, "Person"]]}]))
    run = file("run", json.dumps({"documents": [{"id": "x", "entities": [entity], "warnings": []}], "errors": []}))
    assert counts(harem.evaluate(gold, run)) == (1, 1, 1)


def test_azures_sdk_numbers_documents_from_0(file):
    gold = file("gold", lines({"text": text, "spans": SPANS[id]} for id, text in TEXTS.items()))
    run = [
        {"id": str(number), "is_error": False}
        | {
            "entities": [
                {"text": words, "category": label, "offset": start, "length": len(words), "confidence_score": 1}
                for start, _, label, words in quoted(id)
            ]
        }
        for number, id in enumerate(TEXTS)
    ]
    assert counts(harem.evaluate(gold, file("run", json.dumps(run)))) == PERFECT


def test_googles_python_client(scores):
    def responses(start):
        mentions = [{"text": {"content": "Rui Vaz", "begin_offset": start}, "type_": 1}]
        return [{"entities": [{"name": "Rui", "type_": 1, "mentions": mentions}]}, {"language": "pt"}, {}]

    assert scores(responses(0)) == (1, 4, 1)
    with pytest.raises(harem.InputError, match="encodingType"):
        scores(responses(-1))


def test_an_extraction_with_no_interval_is_spurious(file, gold, scores):
    fuzzy = {"char_interval": {"start_pos": 0, "end_pos": 7}, "alignment_status": "match_fuzzy"}
    extractions = [
        {"extraction_class": "PERSON", "extraction_text": "Rui M. Vaz"} | fuzzy,
        {"extraction_class": "LOC", "extraction_text": "Évora", "char_interval": None},
    ]
    record = {"extractions": extractions, "text": TEXTS["a"], "document_id": "a"}
    assert scores(record) == (1, 4, 2)
    with pytest.raises(harem.InputError, match="no char_interval"):
        harem.evaluate(file("own", json.dumps(record)), gold)


def test_clueners_predictions_have_no_text(scores):
    records = [
        {"id": number, "label": {label: {words: [[start, end - 1]]} for start, end, label, words in quoted(id)}}
        for number, id in enumerate(TEXTS)
    ]
    assert scores(lines(records)) == PERFECT


def test_a_span_beyond_sperts_tokens_is_refused(scores):
    with pytest.raises(harem.InputError, match="outside"):
        scores([{"tokens": ["Rui", "Vaz"], "entities": [{"type": "PERSON", "start": 0, "end": 30}], "relations": []}])
