"""What `init` would write. Each step leaves alone what is already there, so a second run changes nothing."""

import codecs
from typing import NamedTuple

from doc_check.config.load import OWN_FILE
from doc_check.core.errors import DocCheckError
from doc_check.init import claude_settings, pre_commit, workflow
from doc_check.init.origin import find_origin
from doc_check.init.starter import starter_config
from doc_check.project.project import Project
from doc_check.repo.tree import Repo


class Step(NamedTuple):
    path: str
    data: bytes | None = None  # None keeps the file


def config_step(project: Project) -> Step:
    source = project.config.source
    return Step(source.path) if source else Step(OWN_FILE, starter_config(project).encode())


def hook_step(repo: Repo) -> Step:
    bom, text = _read(repo, claude_settings.FILE)
    merged = claude_settings.with_hook(text)
    return Step(claude_settings.FILE, None if merged == text else bom + merged.encode())


def workflow_step(repo: Repo, source: str | None, revision: str | None) -> Step:
    if path := workflow.existing_workflow(repo):
        return Step(path)
    return Step(workflow.FILE, workflow.new_workflow(find_origin(source, revision)).encode())


def pre_commit_step(repo: Repo, source: str | None, revision: str | None) -> Step:
    bom, text = _read(repo, pre_commit.FILE)
    if pre_commit.has_entry(text):
        return Step(pre_commit.FILE)
    return Step(pre_commit.FILE, bom + pre_commit.with_entry(text, find_origin(source, revision)).encode())


def _read(repo: Repo, path: str) -> tuple[bytes, str]:
    """The BOM, if there is one, and the exact text."""
    data = repo.read_if_present(path) or b""
    try:
        return codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b"", data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise DocCheckError(f"{path}: not UTF-8; save it as UTF-8") from None
