"""A rule file's `paths:` matches nothing, or has no effect.

A rule whose globs match no file never loads. One whose scope Claude Code cannot read loads in every session, with no
notice: the key is `globs:` or `path:`, the YAML is invalid, the frontmatter is not on line 1, or the list is empty.
Importing a scoped rule also loads it at launch.

Example: `paths: ["./db/**"]`, which never matches because of the `./`.

Cure: write a quoted list under `paths:`, in frontmatter on line 1, with globs relative to the folder that holds
`.claude`.
"""

import re
from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run
from doc_check.api._builtin import Scope, Value, expand_braces, paths, rule_owner, scope_of

_WRONG_KEYS = ("globs", "glob", "path", "paths", "applyto")
_LATE_FRONTMATTER = re.compile(r"(?:\s|<!--.*?-->|#[^\n]*\n)++^(---)[ \t]*\n(?:[^\n]+\n){0,20}?paths:", re.M | re.S)
_ALWAYS = "so this rule loads in every session"


def check(run: Run) -> Iterator[Finding]:
    project = run.project
    for document in run.documents:
        if (owner := rule_owner(document.path)) is not None and document.path.endswith(".md"):
            run.examined += 1
            yield from _unread_scope(run, document)
            yield from _dead_globs(run, document, owner)
        for word, spelling, target in project.loader.imports(document) if _at_launch(run, document) else ():
            rule = project.library.get(target) if rule_owner(target) is not None else None
            if rule and scope_of(rule).is_limited:
                span = document.span(word.start, word.start + 1 + len(spelling))
                message = f"this import loads `{target}` at launch, so its `paths:` has no effect"
                yield run.finding(document, span, message, "Drop the `@`: the rule loads by itself when it applies.")


def _at_launch(run: Run, document: Document) -> bool:
    return "@" in document.text and any(
        file.document is document and file.moment == "launch" for file in run.project.loader.everything.files
    )


def _unread_scope(run: Run, document: Document) -> Iterator[Finding]:
    front = document.frontmatter
    if not front:
        if late := _LATE_FRONTMATTER.match(document.text[:4000]):
            message = f"frontmatter counts only on line 1, {_ALWAYS}"
            yield run.finding(document, document.span(*late.span(1)), message, "Move it to the top of the file.")
    elif front.error and (key := re.search(r"^paths:", front.text, re.M)):
        span = document.span(front.start + key.start(), front.start + key.end())
        yield run.finding(document, span, f"the YAML is invalid ({front.error}), {_ALWAYS}", "Put each glob in quotes.")
    elif field := front.field("paths"):
        if not field.values:
            span = document.span(field.start, field.end)
            yield run.finding(document, span, f"`paths:` is empty, {_ALWAYS}", "List globs, or remove the key.")
        elif not scope_of(document).is_limited:
            span = document.span(field.start, field.end)
            yield run.finding(document, span, f"`**` is no limit, {_ALWAYS}", "Narrow the glob, or remove the key.")
    else:
        for field in front.fields:
            if len(field.keys) == 1 and field.keys[0].lower() in _WRONG_KEYS and _limits(field.values):
                message = f"Claude Code reads `paths:`, not `{field.keys[0]}:`, {_ALWAYS}"
                yield run.finding(document, document.span(field.start, field.end), message, "Rename the key.")


def _limits(globs: list[Value]) -> bool:
    return any(glob.text not in ("*", "**", "**/*") for glob in globs)


def _dead_globs(run: Run, document: Document, owner: str) -> Iterator[Finding]:
    repo, globs = run.project.repo, scope_of(document).globs
    files = [path[len(owner) :].lstrip("/").lower() for path in repo.files if globs and paths.is_within(path, owner)]
    for glob in globs:
        fixed_part = re.split(r"[*?\[{]", glob.text)[0].lstrip("/")
        place = paths.child(owner, fixed_part + "x" * (fixed_part != glob.text))
        is_live = glob.text.startswith("!") or any(map(Scope([glob]).matcher().match, files))
        if is_live or repo.ignored(place) or repo.is_foreign(place):
            continue
        yield run.finding(document, document.span(glob.start, glob.end), _why_dead(glob.text), "Correct or remove it.")


def _why_dead(glob: str) -> str:
    if expand_braces(glob) is None:
        return "this glob's braces expand to too many patterns to check"
    if glob.startswith("./"):
        return f"`{glob}` never matches, because it starts with `./`"
    return f"`{glob}` matches no file" + ("; separate folders with `/`" if "\\" in glob else "")


RULE = Rule("rule-scope", "warning", __doc__, check)
