"""Showing a long job on standard error, and its report."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from doc2dial.cli.common import complain, print_json
from doc2dial.core.paths import shown
from doc2dial.core.terminal import printable

if TYPE_CHECKING:
    from doc2dial.core.report import OnProgress, Outcome, Progress, Report

_NAMED_OUTCOMES = 20  # beyond these, the summary's counts say enough


@contextmanager
def progress_bar() -> Iterator["OnProgress"]:
    """A bar in a terminal, and nothing in a log."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeRemainingColumn
    from rich.progress import Progress as Bar

    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Bar(*columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal) as bar:
        task = bar.add_task("", visible=False)

        def show(progress: "Progress") -> None:
            if bar.tasks[0].description != progress.step:
                bar.reset(task, description=progress.step)
            bar.update(task, completed=progress.done, total=progress.total, visible=progress.total > 0)

        yield show


def print_report(report: "Report", as_json: bool, *, name_all: bool = False) -> None:
    """Failures are always named, with their causes, just above the summary."""
    from doc2dial.core.report import Change

    news = [each for each in report.outcomes if each.change not in (Change.UNCHANGED, Change.FAILED)]
    if as_json:
        for each in report.outcomes:
            fields = {
                "name": each.name,
                "path": each.path and shown(each.path),
                "change": each.change,
                "lapsed": each.lapsed,
            }
            print_json(
                fields | {"key": each.key, "pages": each.pages, "error": each.error, "collection": each.collection}
            )
    elif name_all or len(news) <= _NAMED_OUTCOMES:
        for each in news:
            complain(f"{each.change:<10}{_place(each)}")
    for each in report.outcomes:
        if each.lapsed:
            complain(f"{_place(each)}: lapsed corrections: {each.lapsed}. `doc2dial corrections --lapsed` lists them.")
    for line in (*report.notes, *(f"{_place(each)}: {each.error}" for each in report.failures), report.summary):
        complain(line)


def say(line: str = "") -> None:
    """A line for people, on standard output."""
    typer.echo(printable(line).encode(errors="replace").decode())


def _place(outcome: "Outcome") -> str:
    return shown(outcome.path or outcome.name)
