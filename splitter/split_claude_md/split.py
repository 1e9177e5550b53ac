"""Plan, rewrite and prove a split, all in memory."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.edit.configuration import config_path
from doc_check.project.project import Project
from split_claude_md.destinations import ensure_writable
from split_claude_md.frame import Frame
from split_claude_md.lean.planner import lean_plan
from split_claude_md.original import OriginalFile
from split_claude_md.plan import Plan, Route, lines_of
from split_claude_md.planner import make_plan
from split_claude_md.rewrite import Rewritten, rewrite
from split_claude_md.verify import Problem, Promise, verify

_ATTEMPTS = 5  # each is a whole check of the project, and real files settle in two or three
_SHOWN_PROBLEMS = 10


class Split(NamedTuple):
    original: OriginalFile
    plan: Plan
    result: Rewritten
    after: Project
    problems: list[Problem]
    old_faults: list[Problem]  # new warnings about what was wrong all along

    def ensure_proven(self) -> None:
        if texts := list(dict.fromkeys(problem.text[:300] for problem in self.problems)):
            more = [f"and {len(texts) - _SHOWN_PROBLEMS} more"] if len(texts) > _SHOWN_PROBLEMS else []
            lead = f"the split of {self.original.path} is not safe, so nothing was written:"
            advice = "Mend the cause, or place that text elsewhere: use --save-plan, then --plan."
            raise DocCheckError("\n  ".join([lead, *texts[:_SHOWN_PROBLEMS], *more]) + f"\n{advice}")


_Planner = Callable[[Frame, Collection[int]], Plan]  # given the lines that proved unable to leave the root


def planned_split(original: OriginalFile, route: Route) -> Split:
    """The plain split, into files that all load with the root."""
    original.ensure_open(route)
    original.ensure_splittable()
    return _elsewhere_if_needed(original, lambda frame, kept: make_plan(original, frame, route, kept))


def lean_split(original: OriginalFile, overflow: Route) -> Split | None:
    """None if too little can leave."""
    original.ensure_splittable()
    split = _elsewhere_if_needed(original, lambda frame, kept: lean_plan(original, frame, overflow, kept))
    return None if split.plan.is_empty else split


def _elsewhere_if_needed(original: OriginalFile, planner: _Planner) -> Split:
    """New files under `docs/` can make another document wrong, as when it counts what is there."""
    split, docs = _settled(original, planner), paths.child(original.owner, "docs/")
    harms_others = any(problem.path and problem.path not in split.result.changes for problem in split.problems)
    if harms_others and any(path.startswith(docs) for path in split.result.changes):
        original.shunned_folders.append(docs)
        return _settled(original, planner)
    return split


def lean_preview(original: OriginalFile) -> Project | None:
    """The project as a lean split would leave it, unproven. None if there is no such split."""
    frame = Frame(original)
    try:
        plan = lean_plan(original, frame, Route.IMPORT)
        changes = None if plan.is_empty else rewrite(original, frame, plan).changes
    except DocCheckError:
        return None  # `--lean` itself will say why
    return original.project.with_changes(changes) if changes else None


def split_by(original: OriginalFile, plan: Plan) -> Split:
    for file in plan.files:
        original.ensure_open(file.route)
    original.ensure_splittable()
    return _verified(original, Frame(original), plan)


def _settled(original: OriginalFile, planner: _Planner) -> Split:
    """Some text, like `../notes.txt`, earns a finding only in its new place. Try again with that text in the root."""
    frame = Frame(original)
    troubled: dict[int, Problem] = {}
    attempts = []
    for _ in range(_ATTEMPTS):
        split = _verified(original, frame, planner(frame, troubled.keys()))
        for why, line in {troubled[line].text: line for line in sorted(troubled, reverse=True)}.items():
            split.result.notes.append(f"Line {line} stays in the root, or else {why}")
        attempts.append(split)
        more = _causes(split)
        if more.keys() <= troubled.keys():
            break
        troubled |= more
    sound = [each for each in attempts if not each.problems]
    return min(sound, key=_drawbacks) if sound else attempts[-1]


def _drawbacks(split: Split) -> tuple[bool, bool]:
    """A new warning about an old fault is better avoided, but not by a root that is over the limit."""
    root = split.after.library.open(split.original.path)
    return len(root.lines) > split.original.limit, bool(_avoidable(split))


def _avoidable(split: Split) -> list[Problem]:
    return [*split.problems, *(fault for fault in split.old_faults if fault.is_avoidable)]


def _causes(split: Split) -> dict[int, Problem]:
    """By line of the original. A repeated line causes the problems of its copy too."""
    problems = {(problem.path, problem.line): problem for problem in _avoidable(split)}
    places = split.result.moved.places.items()
    causes = {line: problems[place[:2]] for line, place in places if place[:2] in problems}
    by_text = {split.after.library.open(path).line_text(line): each for (path, line), each in problems.items() if line}
    for line in split.plan.repeated_lines():
        if problem := by_text.get(split.original.document.line_text(line)):
            causes[line] = problem
    return causes


def _verified(original: OriginalFile, frame: Frame, plan: Plan) -> Split:
    project = original.project
    if plan.is_empty:
        return Split(original, plan, Rewritten.unchanged(), project, [], [])
    result = rewrite(original, frame, plan)
    ensure_writable(original, [path for path in result.changes if not project.repo.is_file(path)])
    after = project.with_changes(result.changes)
    summary = plan.summary or project.config.summary
    generated = {config_path(project), project.repo.real(summary.output) if summary else None}
    promise = Promise(
        original.path,
        original.start,
        written=result.changes.keys() - generated,
        triggers=plan.triggers(original.scope),
        at_risk=[(note.path, note.line) for note in result.moved.left if note.at_risk],
    )
    found = [*verify(project, after, promise), *_oversized(original, plan, after)]
    problems = [problem for problem in found if not problem.is_old_fault]
    return Split(original, plan, result, after, problems, [problem for problem in found if problem.is_old_fault])


def _oversized(original: OriginalFile, plan: Plan, after: Project) -> Iterator[Problem]:
    """Only a single block that cannot be cut may take a file that loads over the limit."""
    for file in plan.files:
        if file.route is not Route.NOTE and (size := len(after.library.open(file.path).lines)) > original.limit:
            leaves = (original.outline.leaf_at(line) for line in lines_of(file.stretches))
            if len({leaf for leaf in leaves if not leaf.children}) > 1:
                yield Problem(f"{file.path} would have {size:,} lines, over the limit of {original.limit}")
