"""Note the files and environment variables that a page reads, since its results rest on them."""

import hashlib
import os
import site
import sys
import sysconfig
from importlib.util import source_from_cache
from inspect import currentframe
from pathlib import Path
from traceback import walk_stack
from typing import Any

# Installed packages count by their versions, and the rest are not files.
INSTALLED = (
    *(sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()),
    *("/dev/", "/proc/", "/sys/"),
)
_STARTS_A_PROGRAM = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn"}
_OPENS_BY_NAME = {"os.listdir", "os.scandir", "sqlite3.connect"}
_WRAPPERS = {__name__, "os", "collections.abc"}
_EVERY_VARIABLE = "$"

# Absolute paths, and `$NAME` for a variable.
noted: set[str] = set()


def watch() -> None:
    class WatchedEnvironment(type(os.environ)):  # type: ignore[misc]
        def __getitem__(self, name: str) -> Any:
            # Libraries read this date to stamp files that no page shows, and each commit moves it.
            if name != "SOURCE_DATE_EPOCH" or not _caller().startswith(INSTALLED):
                noted.add(f"${name}")
            return super().__getitem__(name)

        def __iter__(self) -> Any:
            noted.add(_EVERY_VARIABLE)
            return super().__iter__()

    os.environ.__class__ = WatchedEnvironment
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _STARTS_A_PROGRAM:
        noted.add(_EVERY_VARIABLE)
    elif event == "open":
        if not arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            _note_path(arguments[0])
    # The import system lists every folder on its path, whatever the page goes on to use.
    elif event in _OPENS_BY_NAME and "importlib" not in _caller():
        _note_path(arguments[0] or ".")


def _caller() -> str:
    """Return the file of the first caller beyond this one and the wrappers around `os.environ`."""
    frames = (frame for frame, _ in walk_stack(currentframe()))
    outside = (f for f in frames if f.f_globals.get("__name__") not in _WRAPPERS)
    return next((frame.f_code.co_filename for frame in outside), "")


def _note_path(path: Any) -> None:
    if not isinstance(path, int):
        name = os.path.abspath(os.fsdecode(path))  # noqa: PTH100
        if not name.startswith(INSTALLED):
            is_bytecode = "/__pycache__/" in name and name.endswith(".pyc")
            noted.add(source_from_cache(name) if is_bytecode else name)


def state(name: str, root: Path) -> str:
    """Return a checksum of what a page would find there now. Paths are relative to `root`."""
    found: object
    try:
        if name.startswith("$"):
            found = sorted(os.environ.items()) if name == _EVERY_VARIABLE else os.getenv(name[1:])
        elif (root / name).is_file():
            with (root / name).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        else:
            found = sorted(child.name for child in (root / name).iterdir())
    except OSError as error:
        found = error.errno
    return hashlib.sha256(ascii(found).encode()).hexdigest()
