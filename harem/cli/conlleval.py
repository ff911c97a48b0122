"""A stand-in for the CoNLL-2000 evaluation script."""

import click

from harem.files import PIPE, read_text
from harem.wording import plain


@click.command()
@click.argument("file", default=PIPE)
@click.option("-l", "latex", is_flag=True, help="Print the rows of a LaTeX table.")
@click.option("-r", "raw", is_flag=True, help="Tags have no prefix, and each token is a chunk by itself.")
@click.option(
    "-d", "delimiter", default=" ", metavar="DELIMITER", help="What separates the columns; a regular expression."
)
@click.option("-o", "outside", default="O", metavar="TAG", help="With -r, the tag for a token outside every chunk.")
def conlleval(file: str, latex: bool, raw: bool, delimiter: str, outside: str) -> None:
    """Print conlleval's report for FILE or standard input, whose last two columns are the gold and the run."""
    from harem.conlleval import report

    click.echo(
        "\n".join(
            map(plain, report(read_text(file), "stdin" if file == PIPE else file, delimiter, raw, outside, latex))
        )
    )
