"""The wheel that is published with the site, since the library is on no package index."""

import os
import tomllib
from base64 import b64decode, b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from pageproof.run.cache import Cache, contents, files_under


def wheel_name(root: Path) -> str:
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return f"{project['name']}-{project['version']}-py3-none-any.whl"


def wheel(root: Path, cache: Cache) -> bytes:
    def build() -> str:
        from hatchling.builders.wheel import WheelBuilder

        with TemporaryDirectory() as folder:
            (built,) = WheelBuilder(str(root)).build(directory=folder, versions=["standard"])
            return b64encode(Path(built).read_bytes()).decode()

    sources = [root / name for name in ("src", "pyproject.toml", "README.md", "LICENSE")]
    files = (file for source in sources for file in files_under(source))
    key = ["wheel", contents(files, root), os.environ.get("SOURCE_DATE_EPOCH")]
    return b64decode(cache.once(key, build))
