"""A memory note's frontmatter will not get it recalled, or its name is used twice.

Claude Code tells the agent to give each note a `name`, by which `[[name]]` finds it, and a `description`, by which it
is chosen for recall. In its own memory folders every note is held to that. In any other folder with a `MEMORY.md`, a
note is held to it only when at least half of the notes there follow it.

Example: `.claude/agent-memory/qa/retries.md`, whose frontmatter has a `name` and nothing else.

Cure: add a description of one line, and give each note a name of its own.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Related, Rule, Run
from doc_check.api.loading import is_claude_memory


def check(run: Run) -> Iterator[Finding]:
    for index, notes in run.loading.memories().items():
        undescribed = []
        first: dict[str, Related] = {}  # by name
        for path in notes:
            note = run.files.document(path)
            if not note:
                continue
            run.examined += 1
            front = run.loading.frontmatter(note)
            description, name = front and front.field("description"), front and front.field("name")
            if not description or not description.values or description.shape == "null":
                cause = (front and front.error) or "it has no `description` in frontmatter"
                cure = "Start it with frontmatter that has a `name` and a `description`."
                undescribed.append(run.finding(note, note.line_span(1), f"this note is hard to recall: {cause}", cure))
            if name and name.values:
                text, start, end = name.values[0]
                other = first.setdefault(text, Related(note.path, note.span(start, end), "the other note of that name"))
                if other.path != note.path:
                    message = f"`{other.path}` is named `{text}` too, so `[[{text}]]` can mean either"
                    yield run.finding(note, note.span(start, end), message, "Rename one.", related=[other])
        if is_claude_memory(index) or len(undescribed) * 2 <= len(notes):
            yield from undescribed


RULE = Rule("memory-note", "warning", __doc__, check)
