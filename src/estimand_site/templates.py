"""Spare each rebuild from compiling the theme, listing its icons and setting every menu again."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, Template
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.theme import Theme

from pageproof.run.cache import Cache, contents, digest, files_under

# All that the theme asks of a page's content is whether it has a title.
_CONTENT = "<h1>\0</h1>"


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


def reuse_frames(
    environment: Environment, config: MkDocsConfig, files: Files, cache: Cache
) -> None:
    """Keep what the theme puts around each page, which takes half of a rebuild to make."""
    theme = Path(config.theme.custom_dir or "")
    settings = Path(config.config_file_path).read_bytes().hex(), config.site_url, dict(config.extra)
    menus = [(file.url, file.page.title, file.page.meta) for file in files if file.page]
    site = digest([contents(files_under(theme), theme), repr([settings, menus])])

    class Framed(Template):
        def render(self, *arguments: Any, **options: Any) -> str:
            render = super().render
            page = dict(*arguments, **options).get("page")
            if not page or "<h1" not in page.content:
                return render(*arguments, **options)
            content, page.content = page.content, _CONTENT
            key = ["frame", site, page.url, page.title, repr(page.meta), str(page.toc)]
            frame: str = cache.once(key, lambda: render(*arguments, **options))
            page.content = content
            return frame.replace(_CONTENT, content)

    environment.template_class = Framed
