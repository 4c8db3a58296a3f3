"""The MkDocs plugin: which of its events does which part of the pipeline."""

import atexit
import gc
import logging
import posixpath
import re
import sys
from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

from jinja2 import Environment
from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url, meta
from pymdownx.snippets import SnippetMissingError  # type: ignore[import-untyped]

from pageproof.adapters import included, markdown_exec, mkdocs_pages
from pageproof.adapters.staging import Staging
from pageproof.problems import Problem, SetupError, report
from pageproof.prove import Proven, prove
from pageproof.read.named_links import load_links
from pageproof.read.scanner import decode
from pageproof.render import assets, dead_links, ledger, slots
from pageproof.render.notebook import Export
from pageproof.run.cache import Cache, digest
from pageproof.run.runner import get_ready
from pageproof.settings import load_settings

log = get_plugin_logger("pageproof")

# A build keeps most of what it makes, so collections only slow it down, above all on exit.
gc.set_threshold(100_000)
atexit.register(gc.freeze)

_LOST = (
    "Markdown hides a block, mark or formula here: check the indentation, "
    "and keep it out of headings, titles and alt text"
)


@contextmanager
def _in_one_line() -> Iterator[None]:
    try:
        yield
    except (SetupError, OSError, UnicodeDecodeError, SnippetMissingError) as error:
        raise PluginError(str(error)) from None


class PageproofPlugin(BasePlugin):  # type: ignore[type-arg,no-untyped-call]
    staging: Staging | None = None
    cache: Cache
    is_previewing = False
    # What MkDocs and other plugins warn of, which `-q` would hide from `--strict`.
    warnings = BufferingHandler(capacity=sys.maxsize)
    warnings.setLevel(logging.WARNING)

    def on_startup(self, **_: Any) -> None:
        """Having this event keeps the plugin, and so its cache, through a preview's rebuilds."""

    @event_priority(100)
    @_in_one_line()
    def on_config(self, config: MkDocsConfig) -> None:
        settings = load_settings(Path(config.config_file_path).parent)
        self.settings = replace(settings, pages=settings.name(Path(config.docs_dir)))
        self.staging = Staging(Path(config.site_dir), settings.root)
        self.staging.folder.mkdir(parents=True)
        config.site_dir = str(self.staging.folder)
        self.cache = Cache(self.settings, self.staging.site, getattr(self, "cache", None))
        self.expand = included.snippet_expander(config)
        markdown_exec.install(config)

        self.warnings.flush()
        logger = logging.getLogger("mkdocs")
        logger.setLevel(min(logger.getEffectiveLevel(), logging.WARNING))
        logger.addHandler(self.warnings)
        # Links are checked below, on the finished HTML and with a line number.
        for check in ("not_found", "anchors", "unrecognized_links", "absolute_links"):
            config.validation.links[check] = logging.DEBUG

        script = ExtraScriptValue(f"{assets.FOLDER}/pageproof.js")
        script.type = "module"
        config.extra_javascript.append(script)
        config.extra_css.insert(0, f"{assets.FOLDER}/pageproof.css")

    @event_priority(-100)
    @_in_one_line()
    def on_nav(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> None:
        """Prove the pages together, now that every plugin has added its own."""
        urls = {self._name(file): file.url for file in files}
        self.layout = digest([urls, Path(config.config_file_path).read_bytes().hex()])
        markdown_exec.replay_results(self.cache, self.layout)

        def address(page: str, link: str) -> str:
            path, mark, anchor = link.partition("#")
            target = dead_links.resolve(page, path)
            url = urls.get(target, quote(posixpath.relpath(target, self.settings.pages)))
            return urljoin(config.site_url, url) + mark + anchor if config.site_url and link else ""

        preamble = config.extra.get("notebook_preamble", "")
        self.exports = Export(preamble, address, config.site_url and [config.site_url, urls])
        in_reading_order = [*(page.file for page in nav.pages), *files.documentation_pages()]
        self.files = {self._name(file): file for file in in_reading_order}
        self.sources = {name: _source(file) for name, file in self.files.items()}
        self.expanded: dict[str, str] = {}
        self.proven: dict[str, Proven] = {}
        self.problems: list[Problem] = []
        self._prove(self.sources)
        log.info(f"ran {len(self.cache.pages_run)} page(s): {', '.join(self.cache.pages_run)}")

    def _name(self, file: File) -> str:
        return posixpath.normpath(posixpath.join(self.settings.pages, file.src_uri))

    def _prove(self, sources: dict[str, str]) -> None:
        expanded = {name: self.expand(source) for name, source in sources.items()}
        proven, problems = prove(expanded, self.cache, self.exports)
        self.expanded |= expanded
        self.proven = {n: page for n, page in self.proven.items() if n not in sources} | proven
        self.problems = [p for p in self.problems if p.path not in sources] + problems

    # After the plugins that add text to a page, and before Material's, which read the result.
    @event_priority(-40)
    @_in_one_line()
    def on_page_markdown(self, markdown: str, *, page: Page, **_: Any) -> str:
        name = self._name(page.file)
        self.files[name] = page.file
        source = self.sources.setdefault(name, page.file.content_string)
        body = meta.get_data(_readable(source))[0]
        if name not in self.expanded or markdown != body:
            self._prove({name: source.removesuffix(body) + markdown})
        if name not in self.proven or self.proven[name].is_lab:
            vars(page).pop("render", None)  # mkdocs-jupyter's, which would read the file again
        if self.settings.reuse_html:
            mkdocs_pages.reuse_html(page, self.cache, self.layout, self.warnings.buffer)
        # A page that failed is blank, so that the others still have their links checked.
        return self.proven[name].markdown if name in self.proven else ""

    @event_priority(-100)
    @_in_one_line()
    def on_env(self, env: Environment, *, config: MkDocsConfig, files: Files) -> None:
        pages = {n: f.page for n, f in self.files.items() if f.page and n in self.proven}
        self._add_files(pages, config, files)
        finished = {}
        self.html: dict[str, str] = {}
        for name, page in pages.items():
            proven = self.proven[name]
            done = mkdocs_pages.finish(page.content or "", proven, config, self.cache)
            self.problems += [Problem(name, line, _LOST) for line in done.lost_lines]
            finished[page.file.dest_uri] = done.links, done.anchors
            # The search plugin reads the page next, and should meet words alone.
            html, page.content = done.html, done.words
            if ledger.LEDGER in html:
                listed = [
                    (str(other.title), get_relative_url(other.url, page.url), self.proven[n])
                    for n, other in pages.items()
                ]
                html = html.replace(ledger.LEDGER, ledger.ledger(listed))
            self.html[name] = html + ledger.footer(proven, self.cache.versions)

        if not self.problems:
            used = {link for proven in self.proven.values() for link in proven.links}
            self.problems += load_links(self.settings).unused(used)
        names = {file.dest_uri: name for name, file in self.files.items()}
        for path, link in dead_links.find(finished, {file.dest_uri for file in files}):
            line = dead_links.line_of(link, self.expanded[names[path]])
            self.problems.append(Problem(names[path], line, f"dead link: {link}"))
        if self.problems:
            self.cache.save()  # the pages that passed need not run again
            raise PluginError(report(map(self._in_its_file, self.problems)))

    def _add_files(self, pages: dict[str, Page], config: MkDocsConfig, files: Files) -> None:
        generated = assets.browser_files(self.settings, self.proven.values())
        for name, page in pages.items():
            if notebook := self.proven[name].notebook:
                generated[_notebook_path(page.file)] = notebook.encode()
                page.meta["notebook"] = quote(_notebook_path(page.file))
        for path, content in generated.items():
            files.append(File.generated(config, path, content=content))

    def _in_its_file(self, problem: Problem) -> Problem:
        expanded, source = self.expanded.get(problem.path, ""), self.sources.get(problem.path, "")
        return problem if expanded == source else included.locate(problem, expanded, source)

    @event_priority(-100)
    def on_page_context(self, context: Any, *, page: Page, **_: Any) -> None:
        page.content = self.html.get(self._name(page.file), page.content)

    def on_post_page(self, output: str, **_: Any) -> str:
        """Fill the slots that a plugin quoted from other pages, as a blog's excerpts do."""
        if slots.any_in(output):
            return slots.fill(output, ChainMap(*(page.slots for page in self.proven.values())))
        return output

    @event_priority(-200)
    @_in_one_line()
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        assert self.staging
        if messages := [record.getMessage() for record in self.warnings.buffer]:
            raise PluginError("a warning fails the build:\n" + "\n".join(messages))
        if unsaved := self.cache.save():
            log.info(unsaved)
        self.cache.drop_stale()
        self.staging.publish()
        config.site_dir = str(self.staging.site)
        self.staging = None
        if self.is_previewing:
            get_ready(self.cache)

    def on_build_error(self, *, error: Exception) -> None:
        if self.staging:
            self.staging.close()
            self.staging = None

    def on_serve(self, server: Any, *, config: MkDocsConfig, **_: Any) -> None:
        self.is_previewing = True
        get_ready(self.cache)
        _notice_edits_sooner(server, [config.docs_dir, config.config_file_path])
        for name in self.settings.inputs:
            if name != ".":
                server.watch(str(self.settings.root / name))


def _notice_edits_sooner(server: Any, watched: list[str]) -> None:
    """Patch the preview, which looks for edits twice a second: that is longer than a rebuild."""
    server.build_delay = 0.02
    if len(server.observer.emitters) == len(watched):  # or the others would go unwatched
        for path in watched:
            server.unwatch(path)
        server.observer = type(server.observer)(timeout=0.1)
        for path in watched:
            server.watch(path)


def _source(file: File) -> str:
    if file.src_uri.endswith((".ipynb", ".py")):
        raise SetupError(f"{file.src_uri} would go unchecked: save it as jupytext Markdown")
    source = decode(file.content_bytes)
    if (readable := _readable(source)) != source:
        file.content_string = readable  # or MkDocs would stop before the line is reported
    return source


def _readable(source: str) -> str:
    return source.encode(errors="replace").decode()


def _notebook_path(file: File) -> str:
    name = re.sub(r"(?:^|/)index$", "", file.src_uri.removesuffix(".md")) or "index"
    return posixpath.join(posixpath.dirname(file.dest_uri), f"{posixpath.basename(name)}.ipynb")
