"""Plan, rewrite and prove a split, all in memory."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from doc_check.core.errors import DocCheckError
from doc_check.project.project import Project
from doc_check.summary.configure import config_path
from split_claude_md.destinations import Namer, ensure_writable
from split_claude_md.frame import Frame
from split_claude_md.plan import Plan, lines_of
from split_claude_md.planner import make_plan
from split_claude_md.rewrite import Rewritten, rewrite
from split_claude_md.source import Source
from split_claude_md.verify import Claim, Problem, verify

_ATTEMPTS = 5
_SHOWN_PROBLEMS = 10


class Split(NamedTuple):
    source: Source
    plan: Plan
    result: Rewritten
    after: Project
    problems: list[Problem]

    def ensure_proven(self) -> None:
        if texts := list(dict.fromkeys(problem.text[:300] for problem in self.problems)):
            more = [f"and {len(texts) - _SHOWN_PROBLEMS} more"] if len(texts) > _SHOWN_PROBLEMS else []
            lead = f"the split of {self.source.path} is not safe, so nothing was written:"
            advice = "Mend the cause, or place that text elsewhere: use --save-plan, then --plan."
            raise DocCheckError("\n  ".join([lead, *texts[:_SHOWN_PROBLEMS], *more]) + f"\n{advice}")


def planned_split(source: Source, as_rules: bool) -> Split:
    source.ensure_splittable(by_imports=not as_rules)
    namer = Namer(source, as_rules)
    split = _settled(source, lambda frame, kept: make_plan(source, frame, namer, kept))
    split.result.notes.extend([namer.note] if namer.note and split.plan.files else [])
    return split


def split_by(source: Source, plan: Plan) -> Split:
    source.ensure_splittable(by_imports=any(file.is_imported for file in plan.files))
    return _settled(source, lambda frame, kept: plan)


def _settled(source: Source, planner: Callable[[Frame, Collection[int]], Plan]) -> Split:
    """Some text earns a finding only in its new place. Try again with that text treated differently.

    Warnings about dead paths weigh the rest of their file, so a cut can wake one: that gets an ignore comment.
    Other such text, like `../notes.txt`, stays in the root.
    """
    frame, troubled = Frame(source), dict[int, Problem]()
    for _ in range(_ATTEMPTS):
        frame.silenced = {line: why.latent_rule for line, why in troubled.items() if why.latent_rule}
        split = _verified(source, frame, planner(frame, troubled.keys() - frame.silenced.keys()))
        problems = {(problem.path, problem.line): problem for problem in split.problems}
        places = split.result.moved.places.items()
        more = {line: problems[place[:2]] for line, place in places if place[:2] in problems}
        if more.keys() <= troubled.keys():
            break
        troubled |= more
    for line, why in sorted(troubled.items()):
        remedy = "gets an ignore comment" if why.latent_rule else "stays in the root"
        split.result.notes.append(f"Line {line} {remedy}, or else {why.text}")
    return split


def _verified(source: Source, frame: Frame, plan: Plan) -> Split:
    project, result = source.project, rewrite(source, frame, plan)
    ensure_writable(source, [path for path in result.changes if not project.repo.is_file(path)])
    after = project.with_changes(result.changes)
    summary = plan.summary or project.config.summary
    generated = {config_path(project), project.repo.real(summary.output) if summary else None}
    rescoped = [section for file in plan.files if file.scope != source.scope for section in file.sections]
    claim = Claim(
        source.path,
        source.start,
        written=result.changes.keys() - generated,
        unloaded=set(lines_of([*plan.history, *rescoped])),
        at_risk=[(note.path, note.line) for note in result.moved.left if note.at_risk],
    )
    return Split(source, plan, result, after, [*verify(project, after, claim), *_oversized(source, plan, after)])


def _oversized(source: Source, plan: Plan, after: Project) -> Iterator[Problem]:
    """Only a single block that cannot be cut may take a new file over the limit."""
    for file in plan.files:
        if (size := len(after.library.open(file.path).lines)) > source.limit:
            leaves = (source.outline.leaf_at(line) for line in lines_of(file.sections))
            if len({leaf for leaf in leaves if not leaf.children}) > 1:
                yield Problem(f"{file.path} would have {size:,} lines, over the limit of {source.limit}")
