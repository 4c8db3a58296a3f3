"""Results kept between builds, under a key of everything that could change them."""

import hashlib
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from pageproof.run import reads
from pageproof.settings import Settings

_NOT_INPUTS = {"__pycache__", "node_modules"}
_NODE_PACKAGES = ("katex", "vega", "vega-lite")

# A value, and the state of each file and variable that it rests on.
Entry = tuple[Any, dict[str, str]]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def files_under(path: Path, skip: Path | None = None) -> Iterator[Path]:
    """Yield the files in a fixed order, without hidden folders, environments and bytecode."""
    if path.is_file():
        yield path
    elif path.is_dir() and path != skip and not (path / "pyvenv.cfg").exists():
        for child in sorted(path.iterdir()):
            if not child.name.startswith(".") and child.name not in _NOT_INPUTS:
                yield from files_under(child, skip)


def contents(files: Iterator[Path], root: Path) -> str:
    return digest(
        [(os.path.relpath(f, root), hashlib.sha256(f.read_bytes()).hexdigest()) for f in files]
    )


def installed_versions() -> dict[str, str]:
    """Read from folder names, which spares opening each package's metadata."""
    found = (
        info.stem for folder in reversed(sys.path) for info in Path(folder).glob("*.dist-info")
    )
    return {name.lower(): version for name, _, version in (stem.partition("-") for stem in found)}


# Taken on import: a live preview goes on running this version whatever is on disk later.
_CHECKER = contents(files_under(Path(__file__).parents[1]), Path(__file__).parents[1])


class Cache:
    """An entry that is missing, damaged or half written is simply a miss."""

    def __init__(
        self, settings: Settings, site_dir: Path | None = None, previous: "Cache | None" = None
    ) -> None:
        """`previous` is a live preview's last cache, whose entries need not be read again."""
        self.settings = settings
        self.site_dir = site_dir
        self.started = time.time()
        self.fingerprint = self._fingerprint()
        installed = installed_versions()
        self.versions = {
            n: installed.get(n.lower().replace("-", "_"), "") for n in settings.versions
        }
        self.pages_run: list[str] = []
        self.state = cache(partial(reads.state, root=settings.root))
        self.inherited: dict[str, Entry] = previous.entries if previous else {}
        self.entries: dict[str, Entry] = {}
        self.unsaved: set[str] = set()

    def get(self, key: object) -> Any:
        name = self._name(key)
        entry = self.entries.get(name) or self.inherited.get(name) or self._load(name)
        if not entry or any(self.state(read) != state for read, state in entry[1].items()):
            return None
        self.entries[name] = entry
        return entry[0]

    def put(self, key: object, value: object, read: Iterable[str] = ()) -> None:
        """The value holds for as long as the files and variables in `read` stay as they are."""
        states = {name: self.state(name) for name in read}
        files = (self.settings.root / name for name in states)
        if not any(file.exists() and file.stat().st_ctime >= self.started for file in files):
            self.entries[self._name(key)] = value, states
            self.unsaved.add(self._name(key))

    def once(self, key: object, compute: Callable[[], Any]) -> Any:
        """Return the stored value, or else compute it and store that."""
        if (value := self.get(key)) is None:
            self.put(key, value := compute())
        return value

    def save(self) -> str:
        """Store what was put. Return why that failed, if it did: the next build is just slower."""
        if self.unsaved and self._fingerprint() != self.fingerprint:
            self.entries, self.unsaved = {}, set()  # an input changed, so the keys no longer fit
        draft = self.settings.cache_dir / f"draft-{os.getpid()}"
        try:
            while self.unsaved:
                name = self.unsaved.pop()
                payload = json.dumps(self.entries[name]).encode()
                draft.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(_checksum(name, payload) + b"\n" + payload)
                draft.replace(draft.with_name(name))
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            return f"results are not kept, as {draft.parent} cannot be written: {error.strerror}"
        return ""

    def drop_stale(self) -> None:
        """Delete the entries made under other inputs."""
        with suppress(OSError):
            for path in self.settings.cache_dir.glob("*-*"):
                if not path.name.startswith(self.fingerprint):
                    path.unlink()

    def _name(self, key: object) -> str:
        # A key may hold a whole page, which is quicker to hash than to escape for JSON.
        parts = key if isinstance(key, list) else [key]
        hashed = [_checksum(part).decode() if isinstance(part, str) else part for part in parts]
        return f"{self.fingerprint}-{digest(hashed)[:32]}"

    def _load(self, name: str) -> Any:
        try:
            checksum, _, payload = (self.settings.cache_dir / name).read_bytes().partition(b"\n")
        except OSError:
            return None
        return json.loads(payload) if checksum == _checksum(name, payload) else None

    def _fingerprint(self) -> str:
        root = self.settings.root
        pages = root / self.settings.pages
        inputs = (
            file
            for name in [*self.settings.inputs, self.settings.pages]
            for file in files_under(root / name, self.site_dir)
            if pages in (root / name).parents
            or not (file.suffix == ".md" and pages in file.parents)
        )
        packages = (self.settings.node_package(name) / "package.json" for name in _NODE_PACKAGES)
        files = contents(chain(inputs, filter(Path.exists, packages)), root)
        return digest([files, _CHECKER, sys.version, installed_versions()])[:16]


def _checksum(text: str, payload: bytes = b"") -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass") + payload).hexdigest().encode()
