"""The Markdown that the instructions named at some time, as git tells."""

import os
import re

from doc_check.core import paths
from doc_check.core.git import Git
from doc_check.core.store import StoreTable, digest
from doc_check.files.tree import Repo
from doc_check.project.catalog import Catalog

_ANSWERS = StoreTable[tuple[str, bytes], dict[str, list[str]]]("former pointers")
_ALSO_IF_DELETED = ("CLAUDE.md", "AGENTS.md", ".claude/rules")
_OPTIONS = "--patch --unified=0 --no-prefix --no-renames --no-ext-diff --no-textconv --no-show-signature"
_CHANGED_FILE = r"(?m)^(?:---|\+\+\+) (?!/dev/null)(.*?)\t?$"
_NAME = r"(?<![\w./-])[\w./-]{1,200}\.md\b"


def former_pointers(repo: Repo, catalog: Catalog) -> dict[str, list[str]]:
    """For each path, the file that last named it, and the commit that took the line out, or "" if none did."""
    git = repo.git
    if not git or not git.head:
        return {}
    request = os.fsencode("\n:(literal)".join([f"{git.head}\n--", *_ALSO_IF_DELETED, *catalog.instructions]) + "\n")
    if git.shallow or git.partial_packs:  # a fetch may change the answer
        return _read_log(git, request)
    return repo.store.one(_ANSWERS, (git.head, digest(request)), lambda: _read_log(git, request))


def _read_log(git: Git, request: bytes) -> dict[str, list[str]]:
    log, _ = git.run_on_objects("log", *_OPTIONS.split(), r"-G\.md", "--format=%x00%H", "--stdin", stdin=request)
    pointers: dict[str, list[str]] = {}
    for entry in log.decode(errors="replace").split("\0")[1:]:
        commit, *patches = entry.split("\ndiff --git ")
        for patch in patches:
            header, _, hunks = patch.partition("\n@@")
            changed = re.search(_CHANGED_FILE, header)
            file = changed[1] if changed else ""
            # The newest commit comes first. In one commit, a line that is added outlasts one that is taken out.
            for sign, end in ("+", ""), ("-", commit[:7]):
                for name in re.findall(_NAME, " ".join(re.findall(rf"\n[{sign}](.*)", hunks))):
                    for base in paths.parent(file), "":
                        if target := paths.join(base, name):
                            pointers.setdefault(target, [file, end])
    return pointers
