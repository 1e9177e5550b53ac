"""`doc-check init`. Each step leaves alone what is already there, so a second run changes nothing."""

import argparse
import re
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.config.files import OWN_FILE
from doc_check.core.errors import DocCheckError
from doc_check.core.terminal import complain
from doc_check.core.text import bom_of, plural, printable
from doc_check.edit.writer.recovery import recover
from doc_check.edit.writer.write import write_files
from doc_check.engine.checker import Checker
from doc_check.engine.selection import Selection
from doc_check.files.location import locate
from doc_check.files.tree import Repo
from doc_check.frontend.cli.main import COMMANDS
from doc_check.frontend.init import additions
from doc_check.frontend.init.origin import Origin, find_origin
from doc_check.frontend.init.starter import BASELINE_FILE, GATE, new_workflow, starter_config
from doc_check.loading.settings import LOCAL_SETTINGS, PROJECT_SETTINGS
from doc_check.project.project import Project

_WORKFLOW = ".github/workflows/doc-check.yml"
_OUR_STEP = r"(?m)^[ \t-]*(uses: *\S*/doc-check[@\s]|(run: *)?((uvx|uv run|pipx run) (.* )?)?doc-check(\s|$))"


class _Step(NamedTuple):
    path: str
    data: bytes | None = None  # None keeps the file
    advice: str = ""


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    location = locate()
    if recovery := recover(location):
        complain("doc-check", str(recovery))
    project = Checker(location).project
    repo, steps = project.repo, list(_steps(project, options))
    changes = {step.path: step.data for step in steps if step.data}
    existing = {path for path in changes if repo.is_file(path)}
    write_files(repo, changes, "doc-check init")
    for path, data, advice in steps:
        if not data:
            print(printable(f"Kept {path} as it is."))
        elif path in existing:
            print(printable(f"Added to {path}."))
        else:
            print(printable(f"Wrote {path}."))
        if data and path != LOCAL_SETTINGS and repo.kept_out_of_git([repo.real(path) or path]):
            print(printable(f"  Git ignores it, so no clone will have it. To share it, run: git add -f {path}"))
        if advice:
            print(f"  {printable(advice)}")
    project = Checker(location).project
    if not project.corpus:
        print("There is no agent file to check yet. Write a CLAUDE.md, or set `include`.")
    else:
        print(f"`doc-check` checks {plural(len(project.corpus), 'file')} here.")
        if options.hook or options.pre_commit:
            _warn_of_errors(project)
    if options.hook and not shutil.which("doc-check"):
        complain("doc-check", "the hook runs `doc-check`, which is not on PATH")
    return 0


def _steps(project: Project, options: argparse.Namespace) -> Iterator[_Step]:
    repo, origin = project.repo, partial(find_origin, options.source, options.rev)
    if project.config.source:
        yield _Step(project.config.source.path)
    else:
        yield _Step(OWN_FILE, starter_config(project).encode())
    if options.hook:
        advice = (
            "Claude Code runs these hooks only when it starts in the project's root. The plug-in covers subfolders."
        )
        yield _extended(repo, PROJECT_SETTINGS[0], additions.with_hook, advice)
    if options.record_reads:
        advice = "It holds your own settings, so if git does not ignore it, add it to .gitignore."
        yield _extended(repo, LOCAL_SETTINGS, additions.with_read_recorder, advice)
    if options.search:
        yield _search_step(project)
    if options.workflow:
        yield _workflow_step(repo, origin)
    if options.pre_commit:
        yield _extended(repo, ".pre-commit-config.yaml", lambda text: additions.with_pre_commit(text, origin))


def _search_step(project: Project) -> _Step:
    root = ""
    for file in project.loader.at_root.files:
        if "doc-check search" in (project.repo.text(file.path) or ""):
            return _Step(file.path)
        if not root and paths.name(file.path) in ("CLAUDE.md", "AGENTS.md"):
            root = file.path
    return _extended(project.repo, root or "CLAUDE.md", additions.with_search_hint)


def _workflow_step(repo: Repo, origin: Callable[[], Origin | None]) -> _Step:
    for path in sorted(repo.walk(paths.parent(_WORKFLOW))):
        text = repo.text(path) or ""
        if path == _WORKFLOW or (paths.extension(path) in ("yml", "yaml") and re.search(_OUR_STEP, text)):
            if "affected" in text and "fetch-depth: 0" in text:
                return _Step(path)
            return _Step(path, advice=f"It needs `fetch-depth: 0`, and for pull requests `doc-check {GATE}`.")
    return _Step(_WORKFLOW, new_workflow(origin()).encode())


def _extended(repo: Repo, path: str, extend: Callable[[str], str], advice: str = "") -> _Step:
    """The file keeps its BOM and its line endings, and `extend` need not know of either."""
    old = repo.read_if_present(path) or b""
    newline = "\r\n" if old.count(b"\r\n") == old.count(b"\n") > 0 else "\n"
    try:
        text = extend(old.decode("utf-8-sig").replace(newline, "\n"))
    except UnicodeDecodeError:
        raise DocCheckError(f"{path}: not UTF-8; save it as UTF-8") from None
    except DocCheckError as error:
        raise DocCheckError(f"{path}: {error}") from None
    new = bom_of(old) + text.replace("\n", newline).encode()
    if new == old:
        return _Step(path, advice=advice)
    return _Step(path, new, advice)


def _warn_of_errors(project: Project) -> None:
    try:
        report = Checker.of(project).report(Selection())
    except DocCheckError as error:  # the files are written, so `init` has done its job
        complain("doc-check", str(error))
        return
    if errors := sum(finding.severity == "error" for finding in report.findings):
        print(f"\nThe project has {plural(errors, 'error')} now, which would block every commit.")
        print("Run `doc-check` and mend what it shows. Or record a baseline, so that only new errors block.")
        print(f"  In the project's root, run: doc-check --write-baseline {BASELINE_FILE}")
        print(f'  Then set in the configuration: baseline = "{BASELINE_FILE}"')
        print("  Commit both files: a commit is judged by the settings that it holds.")


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="doc-check init", description=COMMANDS["init"], allow_abbrev=False)
    add = parser.add_argument
    add("--hook", action="store_true", help="add the Claude Code hook to .claude/settings.json")
    add("--record-reads", action="store_true", help="let the hook record what the agent reads, for your own searches")
    add("--search", action="store_true", help="add a line to CLAUDE.md that tells the agent to use `doc-check search`")
    add("--workflow", action="store_true", help="add a GitHub Actions workflow")
    add("--pre-commit", action="store_true", help="add an entry to .pre-commit-config.yaml")
    add("--source", metavar="URL", help="the git URL that those two fetch doc-check from (default: as installed)")
    add("--rev", metavar="REV", help="its tag or commit (default: as installed)")
    options = parser.parse_args(arguments)
    if (options.source or options.rev) and not (options.workflow or options.pre_commit):
        parser.error("--source and --rev go with --workflow or --pre-commit")
    return options
