"""The files that `init` writes from nothing: a first configuration, and a GitHub Actions workflow."""

import json
import re

from doc_check.core.config.model import Config
from doc_check.core.errors import DocCheckError
from doc_check.core.globs import glob_for_folder
from doc_check.engine.checker import Checker
from doc_check.engine.selection import Selection
from doc_check.frontend.init.origin import Origin
from doc_check.frontend.report.overview import largest_folder_of_notes
from doc_check.project.project import Project

BASELINE_FILE = ".doc-check-baseline.json"
GATE = "affected --check HEAD^"
_NOT_OURS = re.compile(r"(?:.*?/)?(?:vendor|third[_-]party|testdata|fixtures|__fixtures__)(?=/)")
_ON_GITHUB = re.compile(r"\w+://(?:\w+@)?github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?")
_CONFIG = """\
# Settings for doc-check. `doc-check rule` lists the rules. Globs are gitignore-style.

# Agent files are checked by default. These add more, and leave some out.
#include = ["docs/**"]
{exclude}

# Records of past work, such as finished plans. What they say of the code is not held to today's code.
#history = {history}

# File names that are ours, so that a dead reference to one is an error.
#registered = ["*-plan.md"]

# To fail on new findings only, run `doc-check --write-baseline {baseline}` and add:
#baseline = "{baseline}"

[limits]
# For each file that the agent loads by itself, and for all that loads at launch.
lines = {lines}
#launch-lines = 500

[rules]
# Set any rule to "off", "warning" or "error".
#broken-line = "error"
"""
_WORKFLOW = """\
name: doc-check

on: [push, pull_request]

permissions:
  contents: read

jobs:
  doc-check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # history proves that a cited file was renamed or deleted
          persist-credentials: false
      - {check}
      # A pull request is checked out as a merge, whose first parent is the base.
      - if: github.event_name == 'pull_request'
        {gate}
"""


def starter_config(project: Project) -> str:
    """It excludes vendored agent files, and suggests as history the folder of notes with the most stale claims."""
    exclude, notes = '#exclude = ["vendor/**"]', None
    foreign = []
    for path in project.corpus:
        if found := _NOT_OURS.match(path):
            foreign.append(found[0])
    if 0 < len(foreign) < len(project.corpus):
        exclude = f"exclude = {_globs(foreign)}"
    if project.corpus:
        findings = Checker.of(project).full_report(Selection(), only="claim").findings
        notes = largest_folder_of_notes(findings, project.catalog.in_use)
    if not notes or notes in ("doc", "docs"):  # all of `docs` is a project's manual, and not a record
        notes = "docs/finished"
    return _CONFIG.format(exclude=exclude, history=_globs([notes]), baseline=BASELINE_FILE, lines=Config().lines)


def _globs(folders: list[str]) -> str:
    """On one line, so that one `#` turns the setting off."""
    globs = {glob_for_folder(folder) for folder in folders if folder.isprintable()}
    return json.dumps(sorted(globs), ensure_ascii=False)


def new_workflow(origin: Origin | None) -> str:
    if not origin:
        cure = "add --source URL --rev REV"
        raise DocCheckError(f"a workflow must fetch doc-check from a git URL, and this copy came from none; {cure}")
    if name := _ON_GITHUB.fullmatch(origin.url):
        action = f"uses: {name[1]}@{origin.revision}"
        return _WORKFLOW.format(check=action, gate=f"{action}\n        with:\n          args: {GATE}")
    run = f"run: pipx run --spec 'git+{origin.url}@{origin.revision}' doc-check"
    return _WORKFLOW.format(check=f"{run} --format github", gate=f"{run} {GATE} --format github")
