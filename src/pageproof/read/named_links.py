"""Links by name: `term:` to the glossary, and a scheme for each manifest of pinned lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pageproof.problems import Problem
from pageproof.read.manifest import Manifest, load_manifest
from pageproof.read.page import Link, Page
from pageproof.read.scanner import decode
from pageproof.settings import Settings

_ENTRY = re.compile(r"^##+ (.+?) *\{ *#([\w-]+) *\}\n\n((?:.+\n?)+)", re.MULTILINE)


@dataclass(frozen=True)
class Term:
    title: str
    definition: str


@dataclass(frozen=True)
class NamedLinks:
    glossary: str
    terms: dict[str, Term]
    manifests: dict[str, Manifest]

    def check(self, page: Page) -> Iterator[Problem]:
        known = {"term": self.terms} | {s: m.lines for s, m in self.manifests.items()}
        for link in page.nodes:
            if isinstance(link, Link) and link.name not in known.get(link.scheme, ()):
                yield Problem(page.path, link.line, f"unknown id {link.scheme}:{link.name}")
        for scheme, manifest in self.manifests.items():
            for number, line in enumerate(page.source.split("\n"), 1):
                if manifest.is_linked_by_hand(line):
                    message = f"link to this repository's code by id, as [text]({scheme}:id)"
                    yield Problem(page.path, number, message)

    def unused(self, used: set[str]) -> Iterator[Problem]:
        for scheme, manifest in self.manifests.items():
            for name in manifest.lines:
                if f"{scheme}:{name}" not in used:
                    yield manifest.problem(name, f"no page links to {scheme}:{name}")


def load_links(settings: Settings) -> NamedLinks:
    """A glossary entry is a heading with an `{ #id }`; its first paragraph is the definition."""
    text = ""
    if settings.glossary:
        text = decode((settings.root / settings.glossary).read_bytes())
    terms = {
        name: Term(title, " ".join(body.split())) for title, name, body in _ENTRY.findall(text)
    }
    manifests = {
        scheme: load_manifest(settings.root, path) for scheme, path in settings.pinned_links.items()
    }
    return NamedLinks(settings.glossary, terms, manifests)
