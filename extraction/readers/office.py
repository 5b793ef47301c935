"""Running LibreOffice, where it is installed, to convert an older office format to one that we read."""

import os
import shutil
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from doc2dial.core.errors import LimitError

CONVERSIONS = {".doc": ".docx", ".rtf": ".docx", ".ods": ".xlsx", ".ppt": ".pptx", ".odp": ".pptx"}
_PROGRAMS = (
    "soffice",
    "libreoffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)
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
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
