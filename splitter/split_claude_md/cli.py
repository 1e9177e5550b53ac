"""`split-claude-md [FILE]`."""

import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from doc_check import __version__
from doc_check.agents.runner import TOOLLESS_AGENT
from doc_check.agents.runner.agent import DEFAULT_SECONDS, Agent, stoppable
from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.limits import read_bounded
from doc_check.core.terminal import complain, guarded, show, show_patch
from doc_check.core.text import decode, plural, printable
from doc_check.edit.writer.files import access_like, write_atomically
from doc_check.edit.writer.recovery import interrupted, recover
from doc_check.edit.writer.undo import SPLITS
from doc_check.engine.registry import rules_with
from doc_check.files.location import Location, locate
from doc_check.files.tree import Repo
from doc_check.loading.visible import visible_lines
from doc_check.project.project import Project
from split_claude_md import report
from split_claude_md.destinations import ensure_open
from split_claude_md.draft import Choice, UnsoundError, asked, choices_in, drafted_plan, prompt_for
from split_claude_md.one_section import move_section
from split_claude_md.original import OriginalFile
from split_claude_md.phrases import EarlierSplit
from split_claude_md.plan import Route
from split_claude_md.plan_file import PlanFile, plan_text
from split_claude_md.planner import make_plan
from split_claude_md.split import Split, check, proven, settled
from split_claude_md.verify import project_at, trace_split

PROGRAM = "split-claude-md"
_FEWEST_LINES = 10  # a title, a heading and the list of files need about as many
_MOST_OWN_LINES = 10  # of a file that only passes the agent on to another
# Each option, and those that it cannot go with.
_CONFLICTS = {
    "plan": ("layout", "undo", "save_plan", "all"),
    "move": ("layout", "lean", "save_plan", "all"),
    "verify": ("layout", "lean", "write", "undo", "save_plan", "diff", "all"),
    "prompt": ("write", "undo", "save_plan", "diff", "all"),
    "all": ("file", "answer", "save_plan"),
}


def main() -> int:
    gc.disable()  # nearly all that a split allocates is needed until it ends
    try:
        return guarded(PROGRAM, lambda: run(sys.argv[1:]))
    finally:
        gc.freeze()
        gc.enable()


def _parse(arguments: list[str]) -> Namespace:
    parser = ArgumentParser(
        prog=PROGRAM,
        description="Split a long CLAUDE.md or AGENTS.md, and prove that nothing is lost. Shows the plan by default.",
        epilog="exit status: 0 done, or nothing to do; 1 --verify failed; 2 refused, with the cause on standard error",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="what to split (default: the nearest CLAUDE.md or AGENTS.md)")
    add("--all", action="store_true", help="split every file that is over its limit, as one plan and one undo")
    add("--lean", action="store_true", help="load less at launch: keep the rules, and move the rest out of sight")
    source = parser.add_mutually_exclusive_group().add_argument
    source("--agent", metavar="CMD", help=f"a lean split whose plan this command drafts, such as '{TOOLLESS_AGENT}'")
    source("--prompt", action="store_true", help="print what --agent would be asked, for an agent that is running")
    source("--answer", metavar="FILE", help="follow a reply to that prompt; - is standard input")
    source("--plan", metavar="FILE", help="follow a plan from --save-plan")
    source("--move", metavar="HEADING", help="move only this section, with its subsections")
    source("--verify", metavar="REV", help="hold a split that was made by hand to the proof, against that commit")
    add("--to", metavar="PATH", help="the file that --move sends the section to")
    action = parser.add_mutually_exclusive_group().add_argument
    action("--write", action="store_true", help="apply the split")
    action("--diff", action="store_true", help="show the result as a patch, and write nothing")
    action("--save-plan", metavar="FILE", help="write the plan as TOML, to edit")
    action("--undo", action="store_true", help="take back the last split")
    add("--layout", choices=["imports", "rules"], help="where text goes that stays loaded (default: imports)")
    add("--max-lines", type=int, metavar="N", help="the limit for each file (default: limits.lines, or 200)")
    add("--timeout", type=float, metavar="SECONDS", help="how long --agent may take (default: 600)")
    add("--version", action="version", version=f"{PROGRAM} {__version__}")
    options = parser.parse_args(arguments)
    if options.max_lines is not None and options.max_lines < _FEWEST_LINES:
        parser.error(f"--max-lines must be at least {_FEWEST_LINES}")
    if options.timeout is not None and not (options.agent and options.timeout > 0):
        parser.error("--timeout goes with --agent, and must be above 0")
    if (options.move is None) != (options.to is None) and not options.undo:
        parser.error("--move and --to go together")
    for name in "agent", "answer", "plan", "move", "to", "verify", "save_plan":
        if getattr(options, name) == "":
            parser.error(f"{_shown(name)} is empty")
    for name, others in _CONFLICTS.items():
        for other in others:
            if getattr(options, name) and getattr(options, other):
                parser.error(f"{_shown(name)} cannot go with {_shown(other)}")
    return options


def _shown(name: str) -> str:
    if name == "file":
        return "FILE"
    return "--" + name.replace("_", "-")


def run(arguments: list[str]) -> int:
    options = _parse(arguments)
    location = locate()
    if options.undo:
        path = options.file and _chosen_file(Project.open(location), os.path.realpath(options.file))
        print(printable(SPLITS.undo(location, path)))
        return 0
    if options.write and (recovery := recover(location)):
        complain(PROGRAM, str(recovery))
    elif warning := interrupted(location):
        raise DocCheckError(warning)
    if options.save_plan and os.path.lexists(options.save_plan):
        raise DocCheckError(f"{options.save_plan} exists, and may hold your edits; remove it, or name another file")
    project = Project.of(Repo(location, store=location.open_store()))
    if options.verify:
        return _verify(project, options)
    if options.all:
        return _split_all(project, options)
    if options.prompt:
        original = _original(project, _chosen_file(project, options.file), options)
        original.ensure_splittable()
        show([prompt_for(original)])
    elif split := _split(project, options):
        if file := options.save_plan:
            text = plan_text(split.plan).encode("utf-8", "replace")
            write_atomically(file, text, access_like(location, [split.plan.original.path]))
            print(printable(f"Saved the plan. After editing it, run `split-claude-md --plan {file}`."), end="\n\n")
        split.ensure_proven()
        _finish(project, [split], options)
    return 0


def _nearest_file(location: Location) -> str:
    for folder in paths.lineage(location.inside(os.path.realpath(".")) or ""):
        for name in "CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md":
            if os.path.lexists(path := os.path.join(location.root, folder, name)):
                return path
    raise DocCheckError(f"there is no CLAUDE.md or AGENTS.md here or above, up to {location.root}; name a file")


def _chosen_file(project: Project, file: str | None) -> str:
    """The real file behind a symlink, or behind a few lines that import one larger document."""
    path = project.repo.location.relative(file or _nearest_file(project.repo.location))
    if not project.repo.is_file(path) or not (document := project.library.get(path)):
        return path
    targets = {each.target for each in project.loader.imports(document)}
    own_lines = [text for _, text in visible_lines(document) if text.strip()]
    if len(targets) == 1 and len(own_lines) <= _MOST_OWN_LINES and not EarlierSplit(project, document).lists:
        imported = project.library.get(targets.pop())
        if imported and paths.is_markdown(imported.path) and len(imported.text) > len(document.text):
            return imported.path
    return document.path


def _original(project: Project, path: str, options: Namespace) -> OriginalFile:
    return OriginalFile(project, path, options.max_lines or project.config.at(path).lines)


def _split(project: Project, options: Namespace) -> Split | None:
    location = project.repo.location
    if options.plan:
        saved = PlanFile(*location.read_argument(options.plan))
        original = OriginalFile(project, saved.source, options.max_lines or saved.limit)
        if options.file and original.path not in (location.relative(options.file), _chosen_file(project, options.file)):
            raise DocCheckError(f"{options.plan} is a plan for {original.path}, not for {options.file}")
        original.ensure_splittable()
        return proven(saved.plan(original), check(project))
    original = _original(project, _chosen_file(project, options.file), options)
    if options.move:
        original.ensure_movable()
        return move_section(original, options.move, location.relative(options.to))
    return _planned(original, options)


def _planned(original: OriginalFile, options: Namespace) -> Split | None:
    """None, once it has said so, if there is nothing to do."""
    route = Route.IMPORT
    if options.layout == "rules" or original.is_rule:
        route = Route.RULE
    is_lean = bool(options.lean or options.agent or options.answer)
    size = f"{original.path}: {plural(len(original.document.lines), 'line')}"
    if not is_lean and len(original.document.lines) <= original.limit:
        _say(options, f"{size}, within the limit of {original.limit}; nothing to do.")
        return None
    original.ensure_splittable()
    if not is_lean:
        ensure_open(original, route)
    planner = partial(make_plan, original, is_lean, route)
    if options.agent or options.answer:
        planner = partial(drafted_plan, original, _choices(original, options), route)
    plan = planner()
    if plan.homes:
        return settled(plan, planner)
    why = [*report.rows_of(plan, plan.root), *plan.remarks]
    if not is_lean:
        said = f"{original.path} cannot be made shorter: shorten it by hand, or raise `limits.lines`."
        raise DocCheckError("\n".join([said, *map(printable, why)]))
    _say(options, f"{size}, with too little that could leave; nothing to do.", *why)
    return None


def _say(options: Namespace, *lines: str) -> None:
    """Standard output is for the patch, if one is asked for."""
    print(*map(printable, lines), sep="\n", file=sys.stderr if options.diff else sys.stdout)


def _choices(original: OriginalFile, options: Namespace) -> list[Choice]:
    try:
        if options.agent:
            complain(PROGRAM, f"asking the agent for a plan of {original.path}")
            with stoppable():
                return asked(original, Agent(options.agent, options.timeout or DEFAULT_SECONDS))
        if options.answer == "-":
            data = read_bounded(sys.stdin.buffer, "standard input")
        else:
            data = original.project.repo.location.read_argument(options.answer)[1]
        return choices_in(original, decode(data), prompt_for(original))
    except UnsoundError as error:
        raise DocCheckError(f"the answer is unsound, so nothing was written: {error}") from None


def _oversized_files(project: Project, limit: int | None) -> list[str]:
    """Those that an agent loads. A file comes before those that it imports."""
    candidates = set(filter(paths.is_markdown, project.corpus))
    if not limit:  # of Claude Code's files, the check knows which are allowed to be long
        allowed = set(project.loader.everything.seen)
        for finding in check(project).findings:
            if finding.rule in rules_with("whole-file"):
                allowed.discard(finding.path)
        candidates -= allowed
    found = []
    for agent in project.agents:
        for file in agent.everything.files:
            path = file.document.path
            if path in candidates and len(file.document.lines) > (limit or project.config.at(path).lines):
                candidates.remove(path)
                found.append(path)
    return found


def _split_all(project: Project, options: Namespace) -> int:
    """Each split is planned on what the one before it leaves. A file that is refused does not stop the others."""
    splits, status, current = [], 0, project
    files = _oversized_files(project, options.max_lines)
    for path in files:
        try:
            if split := _planned(_original(current, path, options), options):
                split.ensure_proven()
                splits.append(split)
                current = split.after
        except DocCheckError as error:
            complain(PROGRAM, f"{path} is not split: {error}")
            status = 2
    if splits:
        _finish(project, splits, options)
    if not files:
        _say(options, "No file is over its limit; nothing to do.")
    return status


def _finish(project: Project, splits: list[Split], options: Namespace) -> None:
    changes: dict[str, bytes | None] = {}
    for split in splits:
        changes |= split.result.changes
    if options.diff:
        for path, data in sorted(changes.items()):
            show_patch(path, project.repo.read_if_present(path), data)
        return
    described: list[str | tuple[str, str]] = []
    for split in splits:
        described += report.describe(split)
    if options.write:
        first, *others = [split.plan.original.path for split in splits]
        SPLITS.write(project.repo, first, changes, also=others)
    show([*described, report.outcome(splits, len(changes), options.write)])


def _verify(project: Project, options: Namespace) -> int:
    before, changed = project_at(project, options.verify)
    source = _chosen_file(before, options.file)
    if not before.agents.reading(source):
        raise DocCheckError(f"no agent loaded {source} in {options.verify}, so there is no split to verify")
    tracing = trace_split(before, project, source, changed)
    show(report.describe_tracing(tracing, source, options.verify))
    return int(tracing.has_faults)
