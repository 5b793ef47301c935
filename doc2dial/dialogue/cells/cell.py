"""The answer to one question within one document."""

from dataclasses import dataclass

from doc2dial.core.answer import Citation, Excerpt, Finding, Stance


@dataclass(frozen=True, slots=True)
class ComparisonCell:
    """`value` is the short answer, if there is a sure one, and `normals` are the normal forms of the values in it.

    `excerpts` are what may be quoted, best first: a row takes as many as fit. `results` cite their sections.
    `of_permission` is as in a `Row`.
    """

    key: int
    finding: Finding
    topic: str = ""
    value: str = ""
    normals: tuple[str, ...] = ()
    stance: Stance | None = None
    excerpts: tuple[Excerpt, ...] = ()
    results: tuple[Citation, ...] = ()
    confidence: float = 0.0
    of_permission: bool = False
