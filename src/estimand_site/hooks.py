"""MkDocs hooks: the wheel, the fonts, the dark palette, a lean search index and reading times."""

import runpy
from pathlib import Path
from typing import Any

import turbohtml
from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import CombinedEvent, event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from estimand_site import search
from estimand_site.reading import minutes
from estimand_site.templates import load_quickly, reuse_frames
from estimand_site.wheel import wheel, wheel_name
from pageproof.run.cache import Cache, contents, files_under

ROOT = Path(__file__).parents[2]
MATERIALS_SEARCH = ("assets/javascripts/lunr/", "assets/javascripts/workers/")  # ours replaces it
FONTS = {
    "@fontsource/source-serif-4": ("400-normal", "400-italic", "600-normal"),
    "@fontsource-variable/source-sans-3": ("wght-normal",),
    "@fontsource-variable/source-code-pro": ("wght-normal",),
}


def _cache(config: MkDocsConfig) -> Cache:
    plugin: Any = config.plugins["pageproof"]
    cache: Cache = plugin.cache
    return cache


def _dark_figures() -> str:
    # Run as a file: importing the package would load NumPy, and keep an old palette in a preview.
    colours = runpy.run_path(str(ROOT / "src/estimand_figures/palette.py"))["IN_THE_DARK"]
    rules = "".join(f"--figure-{light[1:]}:{dark};" for light, dark in colours.items())
    return f'@media screen{{[data-md-color-scheme="slate"]{{{rules}}}}}\n'


@event_priority(50)
def on_config(config: MkDocsConfig) -> None:
    load_quickly(config.theme)
    name = wheel_name(ROOT)
    if config.site_url:
        steps = f'`pip install "estimand[notebooks] @ {config.site_url}downloads/{name}"`'
    else:
        steps = (
            f'get the wheel from the site\'s Install page, then `pip install "./{name}[notebooks]"`'
        )
    config.extra["notebook_preamble"] = (
        f"> To run this notebook, install the library: {steps}. "
        "The numbers in the text are those of the published page."
    )


def on_files(files: Files, *, config: MkDocsConfig) -> None:
    generated = {
        f"downloads/{wheel_name(ROOT)}": wheel(ROOT, _cache(config)),
        "assets/dark-figures.css": _dark_figures().encode(),
    }
    minisearch = _cache(config).settings.node_package("minisearch")
    generated["assets/minisearch.js"] = (minisearch / "dist/umd/index.js").read_bytes()
    generated["assets/minisearch-LICENSE.txt"] = (minisearch / "LICENSE.txt").read_bytes()
    for package, faces in FONTS.items():
        folder = _cache(config).settings.node_package(package)
        generated[f"assets/fonts/{folder.name}-LICENSE.txt"] = (folder / "LICENSE").read_bytes()
        for name in (f"{folder.name}-latin-{face}.woff2" for face in faces):
            generated[f"assets/fonts/{name}"] = (folder / "files" / name).read_bytes()
    for path, content in generated.items():
        files.append(File.generated(config, path, content=content))
    for file in list(files):
        if file.src_uri.startswith(MATERIALS_SEARCH):
            files.remove(file)


@event_priority(-50)
def on_page_markdown(markdown: str, *, page: Page, **_: Any) -> str:
    """An API page links to the types that the others list, so its cached HTML depends on them."""
    if not page.file.src_uri.startswith("reference/api/"):
        return markdown
    return f"{markdown}\n\n<!-- {contents(files_under(ROOT / 'docs/reference/api'), ROOT)} -->"


def on_env(env: Environment, *, config: MkDocsConfig, files: Files) -> None:
    reuse_frames(env, config, files, _cache(config))


def on_page_content(html: str, *, config: MkDocsConfig, **_: Any) -> str:
    """Unlink type names in the API pages: a page taken from the cache registers no targets."""
    if "<autoref" not in html:
        return html

    def unlinked() -> str:
        return turbohtml.parse_fragment(html).strip_tags("autoref").inner_html

    return str(_cache(config).once(["unlinked", html], unlinked))


@event_priority(50)
def _index_for_search(context: Any, /, *, page: Page, config: MkDocsConfig, **_: Any) -> None:
    plugin: Any = config.plugins["material/search"]
    search.add_page(plugin.search_index, page, _cache(config))
    # The plugin has nothing left to do, and pageproof puts the whole page back after it.
    page.meta["search"], page.content = {"exclude": True}, ""


@event_priority(-200)
def _time_reading(context: Any, /, *, page: Page, config: MkDocsConfig, **_: Any) -> None:
    if page.file.src_uri.startswith(("lesson/", "practice/", "theory/", "ml/")):
        key = ["minutes", page.file.content_string]
        page.meta["minutes"] = _cache(config).once(key, lambda: minutes(page.content or ""))


on_page_context = CombinedEvent(_index_for_search, _time_reading)
