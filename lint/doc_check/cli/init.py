"""`doc-check init`."""

import argparse
import shutil

from doc_check.cli.boundary import complain
from doc_check.cli.main import COMMANDS
from doc_check.core.text import plural, printable
from doc_check.init import steps
from doc_check.project.project import Project
from doc_check.repo.location import locate
from doc_check.repo.writer import write_files


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    project = Project.open(locate())
    repo, planned = project.repo, [steps.config_step(project)]
    if options.hook:
        planned.append(steps.hook_step(repo))
    if options.workflow:
        planned.append(steps.workflow_step(repo, options.source, options.rev))
    if options.pre_commit:
        planned.append(steps.pre_commit_step(repo, options.source, options.rev))
    changes = {path: data for path, data in planned if data is not None}
    verbs = {path: "Added to" if repo.is_file(path) else "Wrote" for path in changes}
    write_files(repo.location, changes)
    for path, _ in planned:
        print(f"{verbs[path]} {path}." if path in changes else f"Kept {printable(path)} as it is.")
    if count := len(project.with_changes(changes).corpus):
        print(f"`doc-check` checks {plural(count, 'file')} here.")
    else:
        print("There is no agent file to check yet. Write a CLAUDE.md, or set `include`.")
    if options.hook and not shutil.which("doc-check"):
        complain("doc-check", "the hook runs `doc-check`, which is not on PATH")
    return 0


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="doc-check init", description=COMMANDS["init"], allow_abbrev=False)
    add = parser.add_argument
    add("--hook", action="store_true", help="add the Claude Code hook to .claude/settings.json")
    add("--workflow", action="store_true", help="add a GitHub Actions workflow")
    add("--pre-commit", action="store_true", help="add an entry to .pre-commit-config.yaml")
    add(
        "--source", metavar="URL", help="the git repository that those two fetch doc-check from (default: as installed)"
    )
    add("--rev", metavar="REV", help="its tag or commit (default: as installed)")
    options = parser.parse_args(arguments)
    if (options.source or options.rev) and not (options.workflow or options.pre_commit):
        parser.error("--source and --rev go with --workflow or --pre-commit")
    return options
