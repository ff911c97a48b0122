"""The user's own tagger in cross-validation: one command trains it, and another tags."""

import tempfile
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from harem.base.arrays import Ints
from harem.base.errors import InputError
from harem.base.shell import Command, CommandFailed
from harem.formats.tagged import Tagged


class External(NamedTuple):
    train: Command
    tag: Command

    def tags(self, corpus: Tagged, training: Ints, testing: Ints, fold: int) -> list[str]:
        """Both commands get a token to a line, and a blank line after each sentence; training data has tags too."""
        with tempfile.TemporaryDirectory(prefix="harem-") as folder:
            data, files = (
                _columns(corpus, training, True),
                {"model": Path(folder, "model"), "train": Path(folder, "train")},
            )
            files["train"].write_bytes(data)
            self.train.run(f"training failed in fold {fold}", data, files, mixed=True)
            printed = self.tag.run(f"tagging failed in fold {fold}", _columns(corpus, testing, False), files)
        try:
            output = Tagged(f"the tagger's output in fold {fold}", data=printed, needs_tags=False)
        except InputError as error:
            raise CommandFailed(str(error)) from None
        if len(output) != len(testing):
            raise CommandFailed(
                f"in fold {fold} the tagger returned {len(output):,} tokens for {len(testing):,}; it must "
                "keep them, one to a line"
            )
        return output.tag_of_each_token()


def _columns(corpus: Tagged, tokens: Ints, tagged: bool) -> bytes:
    pairs = zip(corpus.word[tokens].tolist(), corpus.tag[tokens].tolist(), strict=True)
    lines = [
        f"{corpus.words[word]}\t{corpus.tags[tag]}\n" if tagged else f"{corpus.words[word]}\n" for word, tag in pairs
    ]
    return "".join("".join(lines[a:b]) + "\n" for a, b in pairwise(corpus.part(tokens).tolist())).encode()
