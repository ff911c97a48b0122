"""A correction that makes an entity of a token outside any."""


def test_a_label_alone_does_not_join_the_entity_before(run_harem, file):
    corpus = file("corpus.conll", "Brasil B-LOC\nRio O\nGrande O\nviu O\nRui B-PER\n")
    rules = file("rules.csv", "word,tag,new\nRio,O,LOC\nGrande,O,LOC\n")
    assert run_harem("correct", corpus, "--rules", rules).out.startswith("Brasil B-LOC\nRio B-LOC\nGrande I-LOC\n")
