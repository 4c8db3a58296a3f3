"""Spare each rebuild from compiling the theme again, and from listing its thousands of icons."""

from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader
from mkdocs.theme import Theme

from pageproof.run.cache import files_under


class _Loader(FileSystemLoader):
    def list_templates(self) -> list[str]:
        """Leave out hidden folders such as `.icons`, which MkDocs would list and then discard."""
        folders = map(Path, self.searchpath)
        return sorted({f.relative_to(top).as_posix() for top in folders for f in files_under(top)})


def load_quickly(theme: Theme) -> None:
    environment: Environment = theme.get_env()
    environment.loader = _Loader(theme.dirs)
    environment.bytecode_cache = FileSystemBytecodeCache()
    theme.get_env = lambda: environment  # type: ignore[method-assign]
