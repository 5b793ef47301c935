"""Word's fields: which text is their code and which their result, and what a form field shows."""

from dataclasses import dataclass

from doc2dial.extraction.readers.archive import Element
from doc2dial.extraction.readers.docx.package import W, integer, is_on, value
from doc2dial.extraction.readers.symbols import check_box


@dataclass
class Field:
    """An open field. `form` holds a form field's settings."""

    form: Element | None = None
    instruction: str = ""
    has_result: bool = False
    is_written: bool = False  # whether the file stores any text as its result

    @property
    def is_number(self) -> bool:
        return self.instruction.strip().startswith(("LISTNUM", "AUTONUM"))

    def form_value(self) -> str:
        """Return the state of a check box, or the chosen entry of a drop-down list."""
        if self.form is None:
            return ""
        if (box := self.form.find(f"{W}checkBox")) is not None:
            checked = value(box, "checked")
            return check_box(is_on(value(box, "default") if checked is None else checked))
        choices = self.form.find(f"{W}ddList")
        entries = [str(entry.get(f"{W}val", "")) for entry in self.form.iter(f"{W}listEntry")]
        return "".join(entries[integer(value(choices, "result") or value(choices, "default")) :][:1])
