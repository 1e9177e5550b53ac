"""Plan, rewrite and prove a split, all in memory."""

from typing import NamedTuple

from doc_check.core.errors import DocCheckError
from doc_check.corpus.project import Project
from doc_check.summary.configure import config_path
from split_claude_md.destinations import Namer, unwritable
from split_claude_md.frame import Frame
from split_claude_md.plan import Plan, lines_of
from split_claude_md.planner import make_plan
from split_claude_md.rewrite import Rewritten, rewrite
from split_claude_md.source import Source
from split_claude_md.verify import Claim, Problem, verify

_ATTEMPTS = 3
_SHOWN_PROBLEMS = 10


class Split(NamedTuple):
    source: Source
    plan: Plan
    result: Rewritten
    after: Project
    problems: list[Problem]

    def ensure_proven(self) -> None:
        if self.problems:
            texts = list(dict.fromkeys(problem.text[:300] for problem in self.problems))
            shown = texts[:_SHOWN_PROBLEMS] + [f"and {len(texts) - _SHOWN_PROBLEMS} more"] * (
                len(texts) > _SHOWN_PROBLEMS
            )
            listed = "".join(f"\n  {text}" for text in shown)
            advice = "Mend the cause, or keep that section in the root: use --save-plan, then --plan."
            raise DocCheckError(
                f"the split of {self.source.path} is not safe, so nothing was written:{listed}\n{advice}"
            )


def planned_split(source: Source, as_rules: bool) -> Split:
    source.ensure_splittable(by_imports=not as_rules)
    frame, kept = Frame(source), set[int]()
    for _ in range(_ATTEMPTS):
        namer = Namer(source, as_rules)
        split = _tried(source, frame, make_plan(source, frame, namer, as_rules, kept))
        # Text that would earn a finding in its new place, such as `../notes.txt`, stays behind.
        troubled = {(problem.path, problem.line) for problem in split.problems if problem.path != source.path}
        lines = {line for line, place in split.result.moved.places.items() if place[:2] in troubled}
        if not lines:
            break
        kept |= lines
    split.result.notes.extend([namer.note] if namer.note and split.plan.files else [])
    return split


def split_by(source: Source, plan: Plan) -> Split:
    source.ensure_splittable(by_imports=any(file.is_imported for file in plan.files))
    return _tried(source, Frame(source), plan)


def _tried(source: Source, frame: Frame, plan: Plan) -> Split:
    project, result = source.project, rewrite(source, frame, plan)
    for path in result.changes.keys() - {file.path for file in plan.files}:
        if not project.repo.is_file(path) and (fault := unwritable(source, path)):
            raise DocCheckError(f"cannot write {path}: {fault}")
    after = project.with_changes(result.changes)
    summary = plan.summary or project.config.summary
    generated = {config_path(project), project.repo.real(summary.output) if summary else None}
    rescoped = [section for file in plan.files if file.scope != source.scope for section in file.sections]
    claim = Claim(
        source.path,
        source.owner,
        written=result.changes.keys() - generated,
        unloaded=set(lines_of([*plan.history, *rescoped])),
        at_risk=[(note.path, note.line) for note in result.moved.left if note.at_risk],
    )
    return Split(source, plan, result, after, verify(project, after, claim))
