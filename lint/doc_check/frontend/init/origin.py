"""Where other machines can get doc-check. It is on no package index, and its name there may be a stranger's."""

import json
import os
import re
from importlib.metadata import distribution
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from doc_check.core.errors import DocCheckError
from doc_check.files.location import locate

# These are written into YAML and a shell command, so they hold nothing that either would act on.
_URL = re.compile(r"(?:https?|ssh|git)://[\w.~%+@:/-]+", re.ASCII)
_REVISION = re.compile(r"\w[\w.+/-]*", re.ASCII)


class Origin(NamedTuple):
    url: str
    revision: str


def find_origin(source: str | None, revision: str | None) -> Origin | None:
    """From the options, or else from the installer's record. None when neither names a repository."""
    installed, commit = _installed()
    url = _without_secret(source or installed)
    if not _URL.fullmatch(url):
        if source:
            raise DocCheckError("--source is not a git URL")
        return None
    if not revision and url == _without_secret(installed):
        revision = commit
    if not revision or not _REVISION.fullmatch(revision):
        raise DocCheckError(f"add --rev with a tag or commit of {url}")
    return Origin(url, revision)


def _installed() -> tuple[str, str]:
    record = json.loads(distribution("doc-check").read_text("direct_url.json") or "{}")
    if record.get("vcs_info", {}).get("vcs") == "git":
        return record["url"], record["vcs_info"]["commit_id"]
    if "dir_info" in record:
        folder = url2pathname(urlsplit(record["url"]).path)
        git = locate(folder).git
        if git and git.head and git.root == os.path.realpath(folder):
            return git.origin_with(git.head), git.head  # where the clone came from, if its commit can be had there
    return "", ""


def _without_secret(url: str) -> str:
    """With no password or token, since it will be committed."""
    url = re.sub(r"\A([\w.-]+@[\w.-]+):/?", r"ssh://\1/", url.removeprefix("git+"))  # as `git@host:path`
    url = re.sub(r"\A(https?://)[^/]*@", r"\1", url)
    return re.sub(r"\A(\w+://[^/:@]*):[^/]*@", r"\1@", url).rstrip("/")
