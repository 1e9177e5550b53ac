"""The model gets a skill's or command's description wrong, cut, or not at all.

The model chooses a skill by its description alone. When Claude Code cannot read the frontmatter, it lists the first
line of the file in its place, and says nothing. It cuts a description at 1,536 characters, at `---`, and at ` #` unless
the text is in quotes. When the whole list is over its budget, even for a model with the largest window, the entries
that do not fit keep only their name. A colon in a description is no fault, and neither is having no description.

Example: a blank line above the frontmatter, which makes the description `---`.

Cure: start the frontmatter on line 1, put the description in quotes, and keep it to a few sentences.
"""

import re
from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run, plural
from doc_check.api.loading import FileRole, Frontmatter, ListEntry

_KEY = re.compile(r"^description:", re.M)
_QUOTED_CHARACTERS = 60  # enough to recognise the text by


def check(run: Run) -> Iterator[Finding]:
    roles = FileRole.SKILL, FileRole.COMMAND
    kinds = {document: run.files.kind(document.path) for document in run.live_documents}
    checked = {each.path: each for each, kind in kinds.items() if kind.role in roles and not kind.is_template}
    if not checked:
        return
    entries = [each for each in run.loading.entries() if each.kind != "subagent" and each.obstacle in (None, "scoped")]
    without_room: dict[str, list[Document]] = {}
    for entry in entries:
        if not (document := checked.get(run.files.real(entry.path) or "")):
            continue
        run.examined += 1
        if not entry.description:
            without_room.setdefault(entry.owner, []).append(document)
        elif (front := run.loading.frontmatter(document)) and (fault := _fault(document, front, entry)):
            key = _KEY.search(front.text)
            span = document.span(front.start + key.start(), front.start + key.end()) if key else None
            yield run.finding(document, span, *fault)
    for home, documents in without_room.items():
        count = sum(1 for entry in entries if not entry.description and entry.owner == home)
        lost = "this entry" if count == 1 else f"this entry and {plural(count - 1, 'other')}"
        message = f"the list of skills and commands is over its budget, so the model gets no description for {lost}"
        yield run.finding(
            documents[0],
            None,
            message,
            "Shorten the descriptions, or set `disable-model-invocation: true` on those that only you start.",
        )


def _fault(document: Document, front: Frontmatter, entry: ListEntry) -> tuple[str, str] | None:
    shown = (
        entry.description
        if len(entry.description) <= _QUOTED_CHARACTERS
        else entry.description[:_QUOTED_CHARACTERS] + "…"
    )
    if entry.is_cut:
        return "Claude Code cuts this description, with any `when_to_use`, at 1,536 characters", "Shorten it."
    if not _KEY.search(front.text):
        return None
    if front.error:
        cure = (
            "Put the description in quotes." if "YAML" in front.error else "Put `---` on line 1 and after the last key."
        )
        return f'the model gets "{shown}" as the description, because {front.error}', cure
    field = front.field("description")
    if field and field.shape == "collection":
        return (
            f'the model gets "{shown}" as the description, because YAML does not read this one as text',
            "Put it in quotes.",
        )
    if field and field.values and (sign := _ended_by(document, field.values[0].end)):
        ending = entry.description.partition(" - ")[0][-_QUOTED_CHARACTERS // 2 :]
        cure = "Put it in quotes." if sign == "#" else "Write the dash another way."
        return f'the `{sign}` ends the description after "…{ending}"', cure
    return None


def _ended_by(document: Document, end: int) -> str | None:
    """The sign that cuts off a value within its line. A `#` with a space after it is a comment, and meant as one."""
    rest = re.compile(r"[ \t]*(#(?=[^\s#])|---)").match(document.text, end)
    return rest[1] if rest and document.text[end - 1] != "\n" else None


RULE = Rule("lost-description", "warning", __doc__, check, traits=["unseen"])
