"""A bar on a terminal, and a few plain lines in a pipeline's log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from search.terminal import note


@contextmanager
def shown_progress(verb: str, things: str, every: int = 1000) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the number done and their total, which may grow."""

    def log(done: int, total: int) -> None:
        if done % every == 0 or done == total:
            note(f"{verb} {done:,} of {total:,} {things}")

    if not sys.stderr.isatty():
        yield log
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(things.capitalize(), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
