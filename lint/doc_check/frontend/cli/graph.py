"""`doc-check graph`."""

import argparse
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from doc_check.core import paths
from doc_check.core.config.model import GraphSettings
from doc_check.core.errors import DocCheckError
from doc_check.core.terminal import Styled, complain, plain, show
from doc_check.core.text import plural, printable
from doc_check.edit.writer.files import Access, access_like, content, write_output
from doc_check.engine.selection import Selection
from doc_check.files.location import locate
from doc_check.files.tree import Repo
from doc_check.frontend.cli.main import COMMANDS
from doc_check.graph.build import Graph, as_record, build_graph, open_for_graph
from doc_check.graph.public import public_graph, refuse
from doc_check.project.project import Project

MOST_LISTED = 20  # a screenful
_FORMAT_BY_EXTENSION = {"json": "json", "html": "html", "htm": "html"}
# How each format starts, in every release so far.
_START = re.compile(
    rb"""Nodes:\ [\d,]+\ documents?,\ [\d,]+\ superseded\s
      | \{\s*"version":\ ?1,\s*"nodes":\ ?\[\s*\{\s*"id":.*"edges_by_kind"
      | <!doctype\ html>.*<script\ id="graph"\ type="application/json">\{"version":""",
    re.X | re.S,
)
# What the documents do not decide: another processor places nodes differently, and another clone has another name
# and other line endings.
_INCIDENTAL = re.compile(
    rb"""\r
      | ^<script\ id="layout"\ type="application/json">[\d\s\[\],.:{}"a-z-]*</script>
      | (?<=[\s,])"project":\ ?(?:null|"(?:[^"\\]|\\.)*")""",
    re.X | re.M,
)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="doc-check graph", description=COMMANDS["graph"], allow_abbrev=False)
    add = parser.add_argument
    add("--all", action="store_true", help="cover all Markdown in the project (default: the agent files)")
    add("--format", choices=["text", "json", "html"], help="default: by the extension of FILE, else text")
    add("-o", "--output", metavar="FILE", help="write to FILE, and only when its content would change")
    add("--check", action="store_true", help="write nothing; exit 1 if FILE is out of date")
    add("--watch", action="store_true", help="draw again after each change")
    add("--public", action="store_true", help="give an alias to all that [graph.public] does not show")
    add("--config", metavar="FILE", help="use this configuration")
    options = parser.parse_args(arguments)
    if options.check and not options.output:
        parser.error("--check needs --output FILE")
    options.format = options.format or _FORMAT_BY_EXTENSION.get(paths.extension(options.output or ""), "text")
    if options.watch:
        from doc_check.frontend.cli.watch import watch

        outputs = [options.output] if options.output else []
        return watch(locate(), lambda: _draw(options), outputs)
    return _draw(options)


def _draw(options: argparse.Namespace) -> int:
    location = locate()
    project = open_for_graph(Repo(location, store=location.open_store()), options.config)
    is_for_commit = options.output and _could_be_committed(project, options.output)
    if is_for_commit:
        project = _without_private_text(project, options.output)
    documents, errors = project.library.open_all(Selection(all_markdown=options.all).files(project))
    failures = [printable(f"cannot read {error}") for error in errors.values()]
    # A gap would go unnoticed in a file, and an unread document's title could not be kept out of an export.
    if failures and options.public:
        refuse("a document cannot be read", failures, "Mend it, or leave it out with `exclude`.")
    if failures and (options.output or not documents):
        raise DocCheckError("\n".join([*failures, "no graph was drawn"]))
    # The commit that holds the file would change the days of the notes that are committed with it.
    graph = build_graph(project, documents, with_commits=not is_for_commit)
    project.repo.store.save()
    settings = project.config.graph or GraphSettings()
    if options.public:
        graph = public_graph(graph, settings)
    pieces = _render(graph, as_record(graph, settings.hub_percent), options.format)
    if options.output:
        access = access_like(location, [document.path for document in documents])
        return _save(options.output, plain(pieces).encode(), access, options.check)
    show(pieces)
    if failures:
        complain("doc-check", "\n".join(failures))
        return 2
    return 0


def _could_be_committed(project: Project, name: str) -> bool:
    """Raises for a place that no graph may take."""
    location = project.repo.location
    path = location.inside(os.path.realpath(name))
    if path is None and location.inside(os.path.abspath(name)) is not None:
        raise DocCheckError(f"refusing to write {name}: a symlink leads it out of the project")
    if not path or paths.is_in_git_directory(path):
        return False
    if paths.is_markdown(path) or project.covers(path):
        raise DocCheckError(f"refusing to write {name}: the graph would take the place of a document")
    return not project.repo.kept_out_of_git([path])


def _without_private_text(project: Project, name: str) -> Project:
    """As any clone has it: with no note that git ignores, and no text that a filter of git's may encrypt."""
    if fault := project.repo.location.git_fault:
        raise DocCheckError(f"refusing to write {name}: git cannot say which notes it ignores: {fault}")
    loaded = [file.document.path for file in project.loader.everything.files]
    notes = {*project.markdown, *project.corpus, *loaded}
    ignored = project.repo.kept_out_of_git(sorted(notes))
    changes: dict[str, bytes | None] = dict.fromkeys(project.repo.filtered(notes), b"")
    changes |= dict.fromkeys(ignored)
    if changes:
        what = f"the text of {plural(len(changes), 'note')} that git ignores or filters"
        complain("doc-check", f"{name} could be committed, so it leaves out {what}; an ignored file gets them all")
    return project.with_changes(changes)


def _save(name: str, data: bytes, access: Access, only_check: bool) -> int:
    old = content(Path(name))
    if old is not None and _INCIDENTAL.sub(b"", old) == _INCIDENTAL.sub(b"", data):
        mode = os.stat(name).st_mode
        if mode & access.barred and not only_check:
            os.chmod(name, mode & ~access.barred)
        print(f"{printable(name)} is up to date.", file=sys.stderr)
        return 0
    if only_check:
        print(f"{printable(name)} is missing or out of date; run the same command without --check.", file=sys.stderr)
        return 1
    write_output(name, data, "doc-check graph", lambda old: bool(_START.match(old)), access)
    print(f"Wrote {printable(name)}.", file=sys.stderr)
    return 0


def _render(graph: Graph, record: dict[str, Any], form: str) -> Styled:
    if form == "text":
        return _as_text(graph, record["stats"])
    if form == "json":
        return [json.dumps(record, indent=2) + "\n"]
    try:
        from doc_check.graph.html import as_html
    except ModuleNotFoundError as error:
        cure = "run `pip install '.[graph]'` in a checkout of doc-check"
        raise DocCheckError(
            f"--format html needs the `graph` extra, as {error.name} is not installed; {cure}"
        ) from None
    return [as_html(graph, record)]


def _as_text(graph: Graph, stats: dict[str, Any]) -> Styled:
    orphans, islands = stats["orphans"], stats["islands"]
    yield f"Nodes: {plural(stats['nodes'], 'document')}, {stats['superseded']:,} superseded\n", "bold"
    yield from _listing("Loads at launch", [node.id for node in graph.nodes if node.launch])
    yield f"\nEdges: {plural(stats['edges'], 'link')}\n", "bold"
    yield from _counts(stats["edges_by_kind"])
    yield from _counts(stats["relations"], "relation: ")
    yield "\nHubs, with their share of all links\n", "bold"
    for hub in stats["hubs"]:
        yield f"{hub['share']:>8.1%}  {printable(hub['id'])}: {hub['incoming']:,} in, {hub['outgoing']:,} out\n"
    if stats["hubs"] and stats["hubs"][0]["over_limit"]:
        yield f"Notice: the top hub takes part in more than {stats['hub_percent']}% of all links.\n", "yellow"
    yield f"\nOrphans: {orphans['total']:,} ({orphans['total_share']:.1%} of documents)\n", "bold"
    yield from _counts(orphans["by_reason"])
    unexplained, unlinked, on_islands = [], [], []
    for node in graph.nodes:
        if node.orphan and not node.reason:
            unexplained.append(node.id)
        if node.unlinked:
            unlinked.append(node.id)
        if node.island:
            on_islands.append(node.id)
    yield from _listing(f"Unexplained orphans ({orphans['unexplained_share']:.1%})", unexplained)
    yield from _listing("Nothing links to", unlinked)
    yield from _listing(f"On {plural(islands['total'], 'island')}", on_islands)


def _counts(counts: dict[str, int], prefix: str = "") -> Styled:
    for label, count in counts.items():
        yield f"{count:>8,}  {prefix}{printable(label)}\n"


def _listing(title: str, documents: list[str]) -> Styled:
    yield f"\n{title}: {plural(len(documents), 'document')}\n", "bold"
    for path in documents[:MOST_LISTED]:
        yield f"{'':10}{printable(path)}\n"
    if len(documents) > MOST_LISTED:
        yield f"{'':10}and {len(documents) - MOST_LISTED:,} more, which --format json lists\n", "dim"
