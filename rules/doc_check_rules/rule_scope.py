"""A rule file's `paths:` matches nothing, or has no effect.

A rule whose globs match no file never loads. That is an **error** when git shows that the folder was renamed, and
`--fix` follows it. Beside a glob that matches, `**/*.pyi` may match nothing. A rule loads in every session when Claude
Code cannot read its scope: the key is `globs:`, the YAML is invalid, or the frontmatter is not on line 1. Importing a
scoped rule also loads it at launch.

Example: `paths: ["./db/**"]`, which never matches because of the `./`.

Cure: write a quoted list under `paths:`, with globs relative to the folder that holds `.claude`.
"""

import re
from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run
from doc_check.api.kinds import SCOPES
from doc_check.api.loading import FileRole

_WRONG_KEYS = ("globs", "glob", "path", "paths", "applyto")
_NO_LIMIT = ("*", "**", "**/*")
_ALWAYS = "so this rule loads in every session"


def check(run: Run) -> Iterator[Finding]:
    rules = [document for document in run.live_documents if _is_rule(run, document)]
    for rule in rules:
        yield from _unread_scope(run, rule)
    for claim, fault in run.claims.faults(SCOPES, rules):
        cure = "Correct or remove it."
        if fault.edits:
            cure = f"Write `{fault.edits[0].text}`."
        finding = run.claims.finding(claim, fault, cure)
        if fault.is_certain:
            yield finding._replace(severity="error")
        else:
            yield finding


def _is_rule(run: Run, document: Document) -> bool:
    kind = run.files.kind(document.path)
    is_claudes = kind.agent == "claude" and document.path.endswith(".md")
    return is_claudes and kind.role is FileRole.RULE and not kind.is_template


def _is_scoped(run: Run, document: Document) -> bool:
    return _is_rule(run, document) and run.loading.is_scoped(document)


def check_imports(run: Run) -> Iterator[Finding]:
    launched = set(run.loading.at_launch())
    importers = []
    for document in run.live_documents:
        if (document in launched or _is_scoped(run, document)) and "@" in document.text:
            importers.append(document)
    wanted_anyway = {each.target for each in run.loading.imports(launched) if not each.obstacle}
    for attempt in run.loading.imports(importers):
        importer, target = attempt.document, run.files.document(attempt.target)
        if attempt.obstacle or not target or target not in launched:
            continue
        span = importer.span(attempt.start, attempt.end)
        if _is_scoped(run, target):
            message = f"this import loads `{attempt.target}` at launch, so its `paths:` has no effect"
            yield run.finding(importer, span, message, "Drop the `@`: the rule loads by itself when it applies.")
        elif attempt.target not in wanted_anyway and not run.files.kind(target.path).is_entry_point:
            message = f"`{attempt.target}` loads at launch: `paths:` does not hold back a rule's imports"
            yield run.finding(importer, span, message, "Drop the `@` and say when to read it, or move its text here.")


def _unread_scope(run: Run, rule: Document) -> Iterator[Finding]:
    front = run.loading.frontmatter(rule)
    if not front:
        return
    if front.error:
        if key := re.search(r"^paths:", front.text, re.M):
            span = rule.span(front.start + key.start(), front.start + key.end())
            cure = "Put each glob in quotes, and `---` on line 1 and after the last key."
            yield run.finding(rule, span, f"{front.error}, {_ALWAYS}", cure)
    elif field := front.field("paths"):
        if not run.loading.is_scoped(rule):
            message = f"`paths:` is empty or sets no limit, {_ALWAYS}"
            yield run.finding(rule, rule.span(field.start, field.end), message, "List narrow globs, or remove the key.")
    elif rule.frontmatter and (field := rule.frontmatter.field("paths")):
        message = f"Claude Code ends the frontmatter at the `---` in line {front.end_line}, {_ALWAYS}"
        yield run.finding(rule, rule.span(field.start, field.end), message, "Write that dash another way.")
    else:
        for field in front.fields:
            is_limit = any(glob.text not in _NO_LIMIT for glob in field.values)
            if len(field.keys) == 1 and field.keys[0].lower() in _WRONG_KEYS and is_limit:
                message = f"Claude Code reads `paths:`, not `{field.keys[0]}:`, {_ALWAYS}"
                yield run.finding(rule, rule.span(field.start, field.end), message, "Rename the key.")


RULE = Rule(
    "rule-scope",
    "warning",
    __doc__,
    check,
    traits=["claim", "one-document"],
    check_project=check_imports,
    kinds=[SCOPES],
)
