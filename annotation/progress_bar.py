from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[..., None]]:
    """A bar on stderr. Yields a function that takes the share done and, if there is one, a note."""
    with Progress(console=Console(stderr=True), redirect_stdout=False) as display:
        bar = display.add_task(title, total=1)
        yield lambda share, note="": display.update(bar, completed=share, description=f"{title} {note}".rstrip())
        display.update(bar, completed=1)
