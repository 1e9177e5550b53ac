"""The model gets a skill's or command's description wrong, cut, or not at all.

The model chooses a skill by its description alone. When Claude Code cannot read the frontmatter, it lists the file's
first line in its place. It cuts a description at `---`, at an unquoted ` #`, and at 1,536 characters. When the whole
list is over its budget even for the largest model, the entries that do not fit keep only their name. The project's
settings for both limits count.

Example: a blank line above the frontmatter, which makes the description `---`.

Cure: start the frontmatter on line 1, put the description in quotes, and keep it to a few sentences.
"""

import re
from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run, plural
from doc_check.api.loading import ListEntry

_QUOTED = 60  # characters, enough to recognise the text by


def check(run: Run) -> Iterator[Finding]:
    checked = set(run.documents)
    without_room: dict[str, list[Document]] = {}  # by the folder whose list it is
    for entry in run.loading.entries():
        if entry.kind == "subagent" or entry.obstacle not in (None, "scoped") or entry.is_name_only:
            continue
        document = run.files.document(entry.path)
        if not document or document not in checked or not run.files.kind(document.path).is_current:
            continue
        run.examined += 1
        if entry.description:
            yield from _garbled(run, document, entry)
        else:
            without_room.setdefault(entry.owner, []).append(document)
    for files in without_room.values():
        message = f"the list of skills is over its budget, so the model loses {plural(len(files), 'description')}"
        cure = "Shorten the descriptions, or set `disable-model-invocation: true` on those that only you start."
        yield run.finding(files[0], None, message, cure)


def _garbled(run: Run, document: Document, entry: ListEntry) -> Iterator[Finding]:
    front = run.loading.frontmatter(document)
    key = front and re.search(r"(?m)^description:", front.text)
    if not front or not key:
        return
    field = front.field("description")
    rest = "\n"  # of the frontmatter, whose text stops short of any `---`
    if field and field.values:
        rest = front.text[field.values[0].end - front.start :]
    if entry.is_cut:
        message = f"Claude Code cuts this description at {run.loading.longest_entry(entry.owner):,} characters"
    elif front.error or (field and field.shape == "collection"):
        cause = front.error or "YAML does not read this one as text"
        message = f'the model gets "{entry.description[:_QUOTED]}" as the description, because {cause}'
    elif re.match(r"[ \t]*#[^\s#]", rest):  # with a space after it, it is meant as a comment
        message = "an unquoted ` #` ends this description"
    elif not rest.strip(" \t") and not front.text.endswith("\n"):
        message = "a `---` ends this description, and the frontmatter"
    else:
        return
    cure = "Keep it short, in quotes and with no `---`, in frontmatter that starts on line 1."
    yield run.finding(document, document.span(front.start + key.start(), front.start + key.end()), message, cure)


RULE = Rule("lost-description", "warning", __doc__, check, traits=["unseen"])
