"""Stages that make starts all at once, so that each loads its code while those before it work.

They still read and write their files. The pipe between them carries only the word to go ahead.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_GO = b"\n"
turn_option = click.option("--in-turn", is_flag=True, hidden=True)


@contextmanager
def taking_turn(in_turn: bool, get_ready: Callable[[], object] = lambda: None) -> Iterator[None]:
    if in_turn:
        get_ready()
        if sys.stdin.buffer.read(len(_GO)) != _GO:  # an earlier stage has failed, and has said why
            raise click.exceptions.Exit(2)
    yield
    if in_turn:
        os.write(sys.stdout.fileno(), _GO)
