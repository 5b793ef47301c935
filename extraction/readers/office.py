"""Older office formats, read by having LibreOffice convert them, where it is installed."""

import os
import shutil
import signal
import subprocess
from dataclasses import replace
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from doc2dial.core.blocks import Reading
from doc2dial.core.errors import LimitError, UnreadableFileError
from doc2dial.core.limits import Limits

CONVERSIONS = {".doc": ".docx", ".rtf": ".docx", ".ods": ".xlsx", ".ppt": ".pptx", ".odp": ".pptx"}
_PROGRAMS = (
    "soffice",
    "libreoffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)
# How the files start. LibreOffice would read anything else as plain text, however damaged.
_SIGNATURES = (b"\xd0\xcf\x11\xe0", b"PK", b"{\\rtf", b"<", b"MIME-Version")
_TIME_SHARE = 0.8  # of a file's time limit, so that LibreOffice is stopped before its worker is
_LONGEST_WAIT = 86_400  # seconds
# A document may neither run macros nor fetch what it links to.
_PROFILE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item></oor:items>"""


def libreoffice() -> str | None:
    """Find LibreOffice's program."""
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


def read_converted(name: str, data: bytes, limits: Limits) -> Reading:
    from doc2dial.extraction.readers import read

    suffix = PurePath(name).suffix.lower()
    target = CONVERSIONS[suffix]
    is_known = data.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(_SIGNATURES)
    if data.startswith(b"PK"):
        from doc2dial.extraction.readers.archive import Archive

        Archive(data, limits, "an office document", target)  # checks how much it unpacks to
    if not (is_known and (converted := convert(data, suffix, target, _TIME_SHARE * limits.seconds_per_file))):
        raise UnreadableFileError(f"It is damaged or has a password. Open it and save it as {target}, without one.")
    return replace(read(f"converted{target}", converted, limits), source=name)


def convert(data: bytes, suffix: str, target: str, seconds: float) -> bytes:
    """Convert a file from one suffix's format to another's. Return no bytes if LibreOffice cannot."""
    with TemporaryDirectory(prefix="doc2dial-") as scratch:
        folder = Path(scratch)
        (folder / "profile/user").mkdir(parents=True)
        (folder / "profile/user/registrymodifications.xcu").write_text(_PROFILE)
        (source := folder / f"in{suffix}").write_bytes(data)
        options = [f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless", "--convert-to", target[1:]]
        command = [str(libreoffice()), *options, "--outdir", scratch, str(source)]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True) as process:
            try:
                process.wait(min(seconds, _LONGEST_WAIT))
            except subprocess.TimeoutExpired as error:
                raise LimitError("Converting it took too long. Split it, or raise the limit on seconds.") from error
            finally:
                if process.poll() is None:
                    _stop(process)
        result = source.with_suffix(target)
        return result.read_bytes() if result.exists() else b""


def _stop(process: subprocess.Popen[bytes]) -> None:
    """The program is a script that starts LibreOffice, so its whole process group must end."""
    if os.name == "posix":
        os.killpg(process.pid, signal.SIGKILL)
    else:
        process.kill()
