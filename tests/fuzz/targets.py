"""What the fuzzer feeds. Each target takes bytes, and may fail only with a DocCheckError."""

import tempfile
from contextlib import suppress
from functools import cache

from doc_check.api import kinds
from doc_check.claims.code.files import CodeFile
from doc_check.claims.code.successors import successors
from doc_check.claims.manifests import declared_in
from doc_check.claims.model import Kind
from doc_check.claims.tasks import tasks_in
from doc_check.core.errors import DocCheckError
from doc_check.core.text import Source, decode
from doc_check.edit.summary.generate import marked
from doc_check.engine.checker import Checker
from doc_check.engine.selection import Selection
from doc_check.files.location import Location
from doc_check.frontend.hook.commits import commits_in
from doc_check.frontend.init.additions import with_hook, with_pre_commit
from doc_check.loading.visible import visible_text
from doc_check.markdown.document import Document
from doc_check.markdown.references.document import citations_in_code, references_in
from doc_check.markdown.references.imports import at_words
from doc_check.project.project import Project
from doc_check.project.suppressions import suppressions_in
from split_claude_md.original import OriginalFile
from split_claude_md.plan import Route
from split_claude_md.plan_file import PlanFile, plan_text
from split_claude_md.planner import make_plan
from split_claude_md.split import check, proven

SEPARATOR = b"\n=====\n"
FILES = "CLAUDE.md", ".claude/rules/r.md", "docs/a.md", "Makefile", "justfile", "package.json", ".gitignore"
SETTINGS = ".doc-check.toml", ".claude/settings.json", "baseline.json"


def markdown(data):
    """Blocks, inlines, frontmatter, comments and markers."""
    with suppress(DocCheckError):
        document = Document("a.md", data)
        for block in document.blocks:
            assert 0 <= block.start <= block.end <= len(document.text)
            assert not block.text or len(block.text) == block.end - block.start
            for inline in block.inlines:
                assert block.start <= inline.start < inline.end <= block.end
                assert inline.kind != "code" or document.text[inline.start] == document.text[inline.end - 1] == "`"
        assert len(visible_text(document)) <= len(document.text)
        assert document.anchors.keys() or not document.headings
        list(suppressions_in(document))
        marked(document)


def references(data):
    """Links, paths, citations, imports, trees, shell commands, and the claims about the code."""
    with suppress(DocCheckError):
        document = Document("a.md", data)
        found = [*references_in(document), *citations_in_code(Source("a.py", decode(data)))]
        for kind in vars(kinds).values():
            if isinstance(kind, Kind):
                found += kind.extract(document)
        for place in found:
            assert 0 <= place.start <= place.end <= len(document.text)
        assert all(document.text[word.start] == "@" for word in at_words(document))


def project(data):
    """Every rule and fix, with task definitions, globs, the configuration and a baseline."""
    with suppress(DocCheckError):
        opened = open_project(dict(zip(FILES + SETTINGS, data.split(SEPARATOR), strict=False)))
        Checker.of(opened).fixes(Selection())


def split(data):
    """The outline, digest entries, the rewriting of links, the proof, and a plan file."""
    text, _, plan = data.partition(SEPARATOR)
    with suppress(DocCheckError):
        source = OriginalFile(open_project({"CLAUDE.md": text, "docs/a.md": b"# Top\n"}), "CLAUDE.md", 12)
        made = make_plan(source, bool(len(text) % 2), Route.IMPORT)
        if made.homes:
            proven(made, check(source.project))
            PlanFile("plan.toml", plan or plan_text(made).encode()).plan(source)


def code(data):
    """Renamed names, tasks and manifests, the hook's reading of a command, and the files that `init` extends."""
    old, _, new = data.partition(SEPARATOR)
    for name, successor in successors(CodeFile("a.py", old), CodeFile("a.py", new)).items():
        assert name in decode(old)
        assert successor in decode(new)
    for runner in "make", "just", "npm":
        tasks_in(runner, decode(old))
    for path in "package.json", "pyproject.toml", "go.mod", "requirements.txt":
        declared_in(path, decode(old))
    commits_in(decode(data), "/project")
    for extend in with_hook, lambda text: with_pre_commit(text, lambda: None):
        with suppress(DocCheckError):
            extended = extend(decode(data))
            assert "doc-check" in extended


def open_project(files):
    return Project.open(Location(empty_folder().name, None), overlay=files)


@cache
def empty_folder():
    return tempfile.TemporaryDirectory()


TARGETS = {target.__name__: target for target in (markdown, references, project, split, code)}
