"""Where new files may go, and what they are called."""

import re
from collections.abc import Iterator
from itertools import chain

from doc_check.config.model import SummarySettings
from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.globs import Globs
from doc_check.loading.scope import RULES_FOLDER, rule_owner
from doc_check.summary.adopt import named_sources
from doc_check.summary.digest import Entry
from doc_check.summary.generate import is_hand_kept
from split_claude_md.source import Source

_FOLDERS = (".claude/", "docs/claude/", "agent-notes/")
# Tools give these files a meaning, and some file systems ignore letter case.
_RESERVED = re.compile(
    r"(?:^|/)(?:(?:claude|claude\.local|agents|gemini|memory|readme|skill)\.md$|\.claude/(?:commands|agents)/|\.git/)",
    re.I,
)


def obstacle(source: Source, path: str) -> str | None:
    """Why no new instruction file can be written at `path`."""
    project = source.project
    if not re.fullmatch(r"[\w./ @+-]+\.md", path):
        return "it must be a plain name that ends in `.md`"
    if _RESERVED.search(path):
        return "that name has a meaning of its own to agents or to git"
    if project.is_history(path) or project.is_excluded(path):
        return "doc-check would not check it there as instructions"
    if project.repo.find(path) is not None or project.repo.in_other_case(path):
        return "it exists"
    return unwritable(source, path)


def unwritable(source: Source, path: str) -> str | None:
    return _blocked(source, path) or ("git ignores it" if source.ignored([path]) else None)


def ensure_writable(source: Source, new_files: list[str]) -> None:
    for path in new_files:
        if fault := _blocked(source, path):
            raise DocCheckError(f"cannot write {path}: {fault}")
    for path in source.ignored(new_files):
        raise DocCheckError(f"cannot write {path}: git ignores it")


def _blocked(source: Source, path: str) -> str | None:
    repo = source.project.repo
    if repo.real(path) != path or repo.is_foreign(path):
        return "it lies behind a symlink or in another repository"
    return "a file is in the place of its folder" if any(map(repo.is_file, paths.lineage(paths.parent(path)))) else None


class Namer:
    def __init__(self, source: Source, as_rules: bool) -> None:
        self._source = source
        self.as_rules = as_rules or source.is_rule
        prefixes = list(_prefixes(source, as_rules))
        faults = [unwritable(source, f"{prefix}topic.md") for prefix in prefixes]
        if all(faults):
            advice = "use `--layout imports`" if as_rules else "raise `limits.lines`"
            raise DocCheckError(
                f"cannot write {prefixes[0]}*.md: {faults[0]}.\nMake it a folder that git tracks, or {advice}."
            )
        self._prefix = prefixes[faults.index(None)]
        self.note = faults[0] and f"The usual place, {prefixes[0]}, is not used: {faults[0]}."
        # A new `setup.md` would change what a bare `setup.md` in the text means.
        references = source.project.references.of(source.document)
        bare = (each for each in references if "/" not in each.path and source.project.resolver.targets(each))
        self._mentioned = {each.path.lower() for each in bare}

    def names(self, choices: list[list[str]]) -> list[str]:
        """A free path for each list of stems, from the first stem that gives one."""
        taken = set(self._mentioned)
        return [self._name([stem for stem in stems if stem], taken) for stems in choices]

    def _name(self, stems: list[str], taken: set[str]) -> str:
        numbered = (f"{stem}-{number}" for number in range(2, len(taken) + 100) for stem in stems)
        for stem in chain(stems, numbered):
            path = f"{self._prefix}{stem}.md"
            if paths.name(path).lower() not in taken and not obstacle(self._source, path):
                taken.add(paths.name(path).lower())
                return path
        path = f"{self._prefix}{stems[0]}.md"
        raise DocCheckError(f"cannot write {path}, or any name like it: {obstacle(self._source, path)}")


def _prefixes(source: Source, as_rules: bool) -> Iterator[str]:
    folder, stem = paths.parent(source.path), paths.name(source.path).rpartition(".")[0]
    own = "" if source.is_main else f"{stem}-"
    if source.is_rule:
        yield paths.child(paths.parent(source.loaded.path), own)
    elif as_rules:
        yield paths.child(source.owner, f"{RULES_FOLDER}/{own}")
    elif not source.is_main:
        yield paths.child(".claude" if rule_owner(source.path) is not None else folder, own)
        yield from (each + own for each in _FOLDERS)
    else:
        if ".claude" in folder.split("/"):
            yield f"{folder}/"
        yield from (paths.child(source.owner, each) for each in _FOLDERS)
        yield paths.child(folder, f"{stem}.")


def summary_settings(source: Source, entries: list[Entry]) -> SummarySettings | str:
    """Where history goes, or why it has nowhere to go."""
    project = source.project
    if settings := project.config.summary:
        if is_hand_kept(project, settings.output):
            return f"{settings.output} is kept by hand; run `doc-check summary --adopt {settings.output}` first"
        return f"git ignores {settings.output}" if source.ignored([settings.output]) else settings
    sources = named_sources(project, entries)
    for folder in _FOLDERS:
        logs = sources or Globs([f"{folder}session/*.md"])
        if unwritable(source, logs.patterns[0].replace("*", "2000-01-01")):
            sources = None
            continue
        for output in f"{folder}session-summary.md", f"{folder}session-index.md":
            if not unwritable(source, output) and not is_hand_kept(project, output):
                return SummarySettings(logs, output)
    return "there is no folder for logs that git tracks; set `[summary]` in the configuration"
