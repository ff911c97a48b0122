"""Stages in make's queue, where each loads its code while those before it work.

They still read and write their files. The pipe between them carries two lines. The shell waits for `start`, and then
runs the next program; that loads its code, says `start` in its turn, and waits for `work`, which means that its
input is written.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_START, _WORK = b"start\n", b"work\n"
turn_option = click.option("--in-turn", is_flag=True, hidden=True)


def wait_for_turn() -> None:
    if sys.stdin.buffer.readline() != _WORK:  # an earlier stage has failed, and has said why
        raise click.exceptions.Exit(2)


@contextmanager
def taking_turn(in_turn: bool, get_ready: Callable[[], object] = lambda: None) -> Iterator[None]:
    if in_turn:
        get_ready()
        os.write(sys.stdout.fileno(), _START)
        wait_for_turn()
    yield
    if in_turn:
        os.write(sys.stdout.fileno(), _WORK)
