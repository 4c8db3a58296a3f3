"""A site's optional `pageproof.toml`, read alike by MkDocs, pytest and the command line."""

import os
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path

from pageproof.problems import SetupError
from pageproof.read.numerals import parse_numeral


@dataclass(frozen=True)
class Settings:
    """Paths are relative to `root`."""

    root: Path
    pages: str = "docs"
    # Files and folders that results depend on. Data beside the pages always counts.
    inputs: list[str] = field(default_factory=lambda: ["."])
    preload: list[str] = field(default_factory=list)
    versions: list[str] = field(default_factory=list)
    # Numbers that need no source on any page, such as 95%.
    conventions: list[str] = field(default_factory=list)
    glossary: str = ""
    pinned_links: dict[str, str] = field(default_factory=dict)
    time_limit: int = 60
    # Safe only where no Markdown extension reads files other than the page and the inputs.
    reuse_html: bool = False

    @property
    def cache_dir(self) -> Path:
        return self.root / ".cache" / "pageproof"

    @property
    def workers(self) -> int:
        count = os.environ.get("PAGEPROOF_WORKERS") or str(os.cpu_count() or 1)
        if not count.isdecimal() or int(count) < 1:
            raise SetupError(f"PAGEPROOF_WORKERS must be a positive whole number, not {count!r}")
        return int(count)

    def node_package(self, name: str) -> Path:
        """Find an npm package as Node does, here or in a folder above."""
        places = [top / "node_modules" / name for top in (self.root, *self.root.resolve().parents)]
        return next((place for place in places if place.exists()), places[0])

    def name(self, path: Path) -> str:
        """Return the path as problems name it."""
        return Path(os.path.relpath(path, self.root)).as_posix()


def read_toml(path: Path) -> dict[str, object]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SetupError(f"{path}: {error}") from None


def load_settings(root: Path) -> Settings:
    path = root / "pageproof.toml"
    values = read_toml(path) if path.exists() else {}
    defaults = Settings(root)
    known = [option.name for option in fields(Settings) if option.name != "root"]
    for name, value in values.items():
        if name not in known:
            raise SetupError(f"{path}: unknown setting {name!r}; choose from {', '.join(known)}")
        if type(value) is not (expected := type(getattr(defaults, name))):
            raise SetupError(f"{path}: {name} must be of type {expected.__name__}")
        if isinstance(value, list) and not all(isinstance(entry, str) for entry in value):
            raise SetupError(f"{path}: write each entry of {name} in quotes")
    settings = Settings(root, **values)  # type: ignore[arg-type]
    for name in filter(None, [*settings.inputs, settings.glossary]):
        if not (root / name).exists():
            raise SetupError(f"{path}: {name} does not exist")
    for entry in settings.conventions:
        if not parse_numeral(entry):
            raise SetupError(f"{path}: conventions lists {entry!r}, which is not a number")
    return settings
