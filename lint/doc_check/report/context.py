"""What the agent loads, as a tree or as JSON."""

import json
from collections import defaultdict

from doc_check.core.text import plural, printable
from doc_check.loading.loader import Context, Loaded
from doc_check.loading.visible import estimated_tokens, visible_text
from doc_check.report.terminal import Styled

VERSION = 1


def as_json(context: Context) -> Styled:
    files = [
        {
            "path": file.path,
            "loaded": file.moment,
            "imported_by": file.imported_by,
            "lines": len(file.document.lines),
            "tokens": _tokens([file]),
            "text": visible_text(file.document),
        }
        for file in context.files
    ]
    skipped = [{"path": path, "reason": reason} for path, reason in sorted(context.skipped.items())]
    yield json.dumps({"version": VERSION, "files": files, "skipped": skipped}, indent=2) + "\n"


def as_tree(context: Context, read: str | None) -> Styled:
    titles = {"launch": f"At launch in {context.folder or 'the root'}"} | (
        {"on-read": f"On reading {read}"} if read else {}
    )
    for moment, title in titles.items():
        files = [file for file in context.files if file.moment == moment]
        yield f"{printable(title)}: {plural(len(files), 'file')}, {_size(files)}\n", "bold"
        loaded, children = {file.path for file in files}, defaultdict(list)
        for file in files:
            children[file.imported_by if file.imported_by in loaded else None].append(file)
        yield from _branches(children, None, "")
        yield "\n"
    if context.skipped:
        yield "Skipped\n", "bold"
        yield from (f"  {printable(f'{path}: {reason}')}\n" for path, reason in sorted(context.skipped.items()))


def _branches(children: dict[str | None, list[Loaded]], importer: str | None, indent: str) -> Styled:
    for file in children[importer]:
        last = file is children[importer][-1]
        link = f" -> {file.document.path}" if file.document.path != file.path else ""
        origin = f", imported by {file.imported_by}" if file.imported_by != importer else ""
        yield f"{indent}{'└── ' if last else '├── '}{printable(file.path + link)}"
        yield f"  {_size([file])}{printable(origin)}\n", "dim"
        yield from _branches(children, file.path, indent + ("    " if last else "│   "))


def _tokens(files: list[Loaded]) -> int:
    return sum(estimated_tokens(visible_text(file.document)) for file in files)


def _size(files: list[Loaded]) -> str:
    return f"{plural(sum(len(file.document.lines) for file in files), 'line')}, about {plural(_tokens(files), 'token')}"
