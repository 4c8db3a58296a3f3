"""Checks that need no site generator. Run from the folder that holds `pageproof.toml`."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from pageproof.problems import Problem, SetupError, report
from pageproof.prove import prove
from pageproof.read.code_rules import page_seed
from pageproof.read.named_links import load_links
from pageproof.read.scanner import decode, read_page
from pageproof.render.notebook import Export
from pageproof.render.saved_answers import CARRIED_FILE, Carried, stored_by_position
from pageproof.run.cache import Cache, files_under
from pageproof.run.runner import run_pages
from pageproof.run.verify import verify
from pageproof.settings import Settings, load_settings


def check(settings: Settings, paths: list[Path]) -> tuple[list[Problem], str]:
    """Check pages, links aside."""
    cache = Cache(settings, settings.root / "site")
    sources = {settings.name(path): decode(path.read_bytes()) for path in paths}
    proven, problems = prove(sources, cache, Export())
    cache.save()
    return problems, f"{len(proven)} page(s) passed"


def seeds(settings: Settings, paths: list[Path], count: int) -> tuple[list[Problem], str]:
    """Rerun pages under other seeds."""
    pages = [read_page(path, settings.name(path), settings.conventions) for path in paths]
    # Far enough apart that pages which use seed + 1, seed + 2... share no stream between runs.
    runs = [
        (page, seed + 1_000_000 * k)
        for page in pages
        if (seed := page_seed(page)) is not None
        for k in range(1, count + 1)
    ]
    results = run_pages([page for page, _ in runs], settings, seeds=[seed for _, seed in runs])
    problems = [problem for page in pages for problem in page.problems]
    for (page, seed), result in zip(runs, results, strict=True):
        problems += [replace(p, message=f"seed {seed}: {p.message}") for p in verify(page, result)]
    comparisons = sum(outcome.comparisons for result in results for outcome in result.values())
    return problems, f"{len(runs)} runs under other seeds passed, with {comparisons} comparisons"


def carry_answers(settings: Settings, paths: list[Path]) -> tuple[list[Problem], str]:
    """Record where version 0.1.0 stored readers' answers to these pages."""
    if (file := settings.root / CARRIED_FILE).exists():
        raise SetupError(f"{file} is already there, and readers' answers depend on it")
    pages = [page for path in paths if (page := read_page(path, settings.name(path))).questions]
    carried: Carried = {}
    for page, results in zip(pages, run_pages(pages, settings), strict=True):
        if any(outcome.error for outcome in results.values()):
            return verify(page, results), ""
        carried |= stored_by_position(page, results, settings.pages)
    rows = (f"{json.dumps(name)}: {json.dumps(place)}" for name, place in carried.items())
    file.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
    return [], f"{len(carried)} question(s) are in {CARRIED_FILE}: commit it"


def pinned(settings: Settings, scheme: str, clone: Path) -> tuple[list[Problem], str]:
    """Check a manifest of pinned lines against a clone."""
    manifest = load_links(settings).manifests.get(scheme)
    if manifest is None:
        raise SetupError(f"pageproof.toml has no pinned_links entry {scheme!r}")
    return list(manifest.check_against(clone)), f"all {len(manifest.lines)} lines hold"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m pageproof", description=__doc__)
    commands = parser.add_subparsers(metavar="command", required=True)
    for run in (check, seeds, carry_answers, pinned):
        command = commands.add_parser(run.__name__.replace("_", "-"), help=run.__doc__)
        command.set_defaults(run=run)
        if run is not pinned:
            command.add_argument("paths", nargs="*", type=Path, help="default: every page")
    commands.choices["seeds"].add_argument("--count", type=int, default=20)
    commands.choices["pinned"].add_argument("scheme")
    commands.choices["pinned"].add_argument("clone", type=Path)
    return parser


def main() -> int:
    options = vars(_parser().parse_args())
    try:
        settings = load_settings(Path.cwd())
        if options.get("paths") == []:
            options["paths"] = [
                f for f in files_under(settings.root / settings.pages) if f.suffix == ".md"
            ]
        if options.get("paths") == [] or options.get("count", 1) < 1:
            raise SetupError("there is nothing to check")
        problems, summary = options.pop("run")(settings, **options)
    except (SetupError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    print(report(problems) if problems else summary)
    return int(bool(problems))
