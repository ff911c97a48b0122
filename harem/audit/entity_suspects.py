"""The suspects of a column of entity tags, as whole entities: no token is in two of them."""

import numpy as np

from harem.audit.consistency import UNLABELLED, Dispute, Suspect, disputes
from harem.audit.entity_tags import NO_ENTITY, EntityTags
from harem.base.arrays import Floats, Ints, expand_ranges, marked, numbered, piece_at
from harem.base.wording import Context
from harem.model.collection import Collection, Entities

_Doubt = tuple[range, str, float]
"""Some tokens, a suggestion for them, and its score."""


def entity_suspects(given: EntityTags, proposed: list[str], scores: Floats) -> tuple[list[Suspect], list[Suspect]]:
    """The entities that are labelled differently elsewhere; and those together with all that the tagger doubts.

    The tagger has `proposed` a tag for each token, and scored those that it suspects.
    """
    corpus = given.corpus
    collection, starts = _as_collection(given)
    inconsistent, outvoted = [], list[_Doubt]()
    for each in disputes(collection):
        tokens = range(piece_at(starts, each.start), piece_at(starts, each.end - 1) + 1)
        context = Context.of(collection.texts.text, each.start, each.end)
        line = int(corpus.line[tokens[0]])
        inconsistent.append(Suspect(corpus.name, line, context.text, each.tag, each.suggestion, each.score, context))
        if given.notation.has_labels and (own := _disputed_tokens(given, each, tokens, starts)):
            suggestion = given.notation.outside if each.suggestion == UNLABELLED else each.suggestion
            outvoted.append((own, suggestion, each.score + scores[own].max()))
    doubted = _doubted(given, EntityTags(corpus, proposed, given), scores)
    # What the corpus bears out elsewhere comes before the tagger's guesses, and Rio de Janeiro before the Rio in it.
    borne_out = sorted(outvoted + _attested(given, doubted), key=lambda doubt: -len(doubt[0]))

    suspects, taken = [], np.zeros(len(corpus), bool)
    for tokens, suggestion, score in borne_out + doubted:
        if not taken[tokens].any() and suggestion != (tag := given.described(tokens)):
            taken[tokens] = True
            context, line = corpus.context(tokens.start, tokens.stop), int(corpus.line[tokens[0]])
            suspects.append(Suspect(corpus.name, line, context.text, tag, suggestion, round(float(score), 2), context))
    for listed in inconsistent, suspects:
        listed.sort(key=lambda each: (-each.score, each.line))
    return inconsistent, suspects


def _as_collection(given: EntityTags) -> tuple[Collection, Ints]:
    """With the offset of each token in its text, then the end."""
    corpus, chunks = given.corpus, given.chunks
    texts, offset_of = corpus.sentences.laid_out()
    starts = offset_of(np.arange(len(corpus) + 1))
    label, names = numbered(given.tags[token].label for token in chunks.first.tolist())
    entities = Entities.plain(
        starts[chunks.first], starts[chunks.stop] - 1, label, [((name,),) for name in names], corpus.line[chunks.first]
    )
    return Collection(corpus.sentences.source(corpus.name), texts, entities, []), starts


def _disputed_tokens(given: EntityTags, dispute: Dispute, tokens: range, starts: Ints) -> range | None:
    """None for an unlabelled string that could be no entity: a part of a token, or of two sentences."""
    if (entity := given.entity[tokens[0]]) != NO_ENTITY:
        return given.extent(entity)
    sentences = given.corpus.sentences.starts
    fills_tokens = (starts[tokens.start], starts[tokens.stop] - 1) == (dispute.start, dispute.end)
    return tokens if fills_tokens and piece_at(sentences, tokens[0]) == piece_at(sentences, tokens[-1]) else None


def _attested(given: EntityTags, doubts: list[_Doubt]) -> list[_Doubt]:
    """Those that suggest an entity which the corpus has elsewhere."""
    words = given.corpus.word.tolist()
    extents = zip(given.chunks.first.tolist(), given.chunks.stop.tolist(), strict=True)
    known = {(given.tags[first].label, *words[first:stop]) for first, stop in extents}
    return [(own, label, score) for own, label, score in doubts if (label, *words[own.start : own.stop]) in known]


def _doubted(given: EntityTags, proposed: EntityTags, scores: Floats) -> list[_Doubt]:
    """Around each suspect token, the shortest stretch that cuts no entity of either; then every ill-formed entity."""
    inner = [expand_ranges(side.chunks.first + 1, side.chunks.stop)[1] for side in (given, proposed)]
    edges = np.flatnonzero(~marked(np.concatenate(inner), len(scores) + 1))
    best = np.maximum.reduceat(scores, edges[:-1])
    doubts = []
    for place in np.flatnonzero(best).tolist():
        tokens = range(edges[place], edges[place + 1])
        doubts.append((tokens, proposed.described(tokens, mended=True), best[place]))
    for tokens in map(given.extent, np.flatnonzero(given.ill_formed).tolist()):
        doubts.append((tokens, given.described(tokens, mended=True), 0))
    return doubts
