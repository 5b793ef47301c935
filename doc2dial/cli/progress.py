"""Showing a long job on standard error, and its report."""

from collections import defaultdict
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
            print_json(_outcome_json(each))
    elif name_all or len(news) <= _NAMED_OUTCOMES:
        for each in news:
            complain(f"{each.change:<10}{_place(each)}")
    for each in report.outcomes:
        if each.lapsed:
            complain(f"{_place(each)}: lapsed corrections: {each.lapsed}. `doc2dial corrections --lapsed` lists them.")
    _print_passed_over(report, None if name_all or as_json else _NAMED_OUTCOMES)
    for line in (*report.notes, *(f"{_place(each)}: {each.error}" for each in report.failures), report.summary):
        complain(line)


def say(line: str = "") -> None:
    """A line for people, on standard output."""
    typer.echo(printable(line).encode(errors="replace").decode())


def _place(outcome: "Outcome") -> str:
    return shown(outcome.path or outcome.name)


def _outcome_json(outcome: "Outcome") -> dict[str, object]:
    return {
        "name": outcome.name,
        "path": outcome.path and shown(outcome.path),
        "change": outcome.change,
        "key": outcome.key,
        "pages": outcome.pages,
        "error": outcome.error,
        "collection": outcome.collection,
        "lapsed": outcome.lapsed,
    }


def _print_passed_over(report: "Report", limit: int | None) -> None:
    """Each reason, with up to `limit` of its files."""
    by_reason = defaultdict(list)
    for path, reason in report.passed_over.items():
        by_reason[reason].append(shown(path))
    for reason, paths in by_reason.items():
        named = paths[:limit]
        more = [f"and {len(paths) - len(named):,} more; --dry-run names all."] if named != paths else []
        complain("\n    ".join([f"Files passed over: {len(paths):,}. {reason}", *named, *more]))
