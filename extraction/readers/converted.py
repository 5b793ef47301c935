"""Reading an older office format: LibreOffice converts it, and the result is read."""

from dataclasses import replace
from pathlib import PurePath

from doc2dial.core.blocks import Reading
from doc2dial.core.errors import UnreadableFileError
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers import read
from doc2dial.extraction.readers.archive import Archive
from doc2dial.extraction.readers.office import CONVERSIONS, convert

# How the files start. LibreOffice would read anything else as plain text, however damaged.
_SIGNATURES = (b"\xd0\xcf\x11\xe0", b"PK", b"{\\rtf", b"<", b"MIME-Version")
_TIME_SHARE = 0.8  # of a file's time limit, so that LibreOffice is stopped before its worker is


def read_converted(name: str, data: bytes, limits: Limits) -> Reading:
    suffix = PurePath(name).suffix.lower()
    target = CONVERSIONS[suffix]
    is_known = data.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(_SIGNATURES)
    if data.startswith(b"PK"):
        Archive(data, limits, "an office document", target)  # checks how much it unpacks to
    if not (is_known and (converted := convert(data, suffix, target, _TIME_SHARE * limits.seconds_per_file))):
        raise UnreadableFileError(f"It is damaged or has a password. Open it and save it as {target}, without one.")
    return replace(read(f"converted{target}", converted, limits), source=name)
