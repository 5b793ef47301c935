"""How the paths of users' files are compared and shown, and when a file last changed."""

import os
import sys
from pathlib import Path, PurePath

_WINDOWS_EPOCH = 116_444_736_000_000_000  # from 1601 to 1970, in Windows' ticks of 100 ns


def located(path: Path | str) -> Path:
    """One spelling for each place. A link to a file keeps its own name."""
    # Windows would take a name such as "~$draft.docx" for a user's, and Path's own method raises for it elsewhere.
    first, *rest = Path(path).parts or (".",)
    home = Path(os.path.expanduser(first))  # noqa: PTH111
    path = home.joinpath(*rest) if first == "~" or home.is_dir() else Path(path)
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def shown(path: PurePath | str) -> str:
    """A path as text. Bytes that are not valid UTF-8 are replaced."""
    return os.fsencode(path).decode(errors="replace")


def shown_name(path: PurePath) -> str:
    return shown(path.name)


def changed_at(path: Path, status: os.stat_result) -> int:
    """When a file was last changed in any way, in nanoseconds. Copying keeps the modification time, but not this."""
    if sys.platform == "win32":  # where `st_ctime` is the time of creation
        import ctypes
        import msvcrt

        times = (ctypes.c_int64 * 5)()  # FILE_BASIC_INFO: creation, access, write, change, and the attributes
        with path.open("rb") as file:
            handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
            ctypes.windll.kernel32.GetFileInformationByHandleEx(handle, 0, times, ctypes.sizeof(times))
        return (times[3] - _WINDOWS_EPOCH) * 100 if times[3] else status.st_mtime_ns  # FAT keeps no change time
    return status.st_ctime_ns
