"""Add to the configuration, keeping its comments and layout."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

from doc_check.core.config.files import OWN_FILE, PYPROJECT
from doc_check.core.config.model import SummarySettings
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Edit
from doc_check.edit.writer.splice import edited
from doc_check.project.project import Project


def config_path(project: Project) -> str:
    path = OWN_FILE
    if project.config.source:
        path = project.config.source.path
    return project.repo.real(path) or path


def configured(project: Project, summary: SummarySettings | None, include: Sequence[str] = ()) -> dict[str, bytes]:
    """The configuration with these files included, and with `[summary]` if it has none. Empty if nothing changes."""
    import tomlkit

    config = project.config
    if config.summary:
        summary = None
    if not include and not summary:
        return {}
    document: Any = tomlkit.document()
    if config.source:
        document = tomlkit.parse(config.source.text)
    table = document
    if config.source and config.source.path == PYPROJECT:
        table = document["tool"]["doc-check"]
    for path in include:
        glob = re.sub(r"[][*?{}\\]", r"\\\g<0>", path)
        if "/" not in glob:  # it would claim that name in every folder
            glob = f"/{glob}"
        table.setdefault("include", tomlkit.array().multiline(True)).append(glob)
    if summary:
        table["summary"] = {"sources": list(summary.sources.patterns), "output": summary.output}
        if summary.is_index:
            table["summary"]["index"] = True
    text = tomlkit.dumps(document)
    # Among dotted keys and inline tables, a new table can land in the wrong place.
    if tomllib.loads(text) != document.unwrap():
        raise DocCheckError(f"{config_path(project)}: cannot add to it; give our settings a `[tool.doc-check]` header")
    return edited(project.repo, [Edit(config_path(project), None, text)])
