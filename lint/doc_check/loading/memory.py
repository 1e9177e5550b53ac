"""Where Claude Code keeps a project's auto-memory. Nothing else is ever read outside the project."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from doc_check.core.errors import DocCheckError
from doc_check.core.git import fields
from doc_check.files.location import Location
from doc_check.loading.settings import LOCAL_SETTINGS, claude_home, parse_settings

_LONGEST_SLUG = 200


def with_memory(location: Location) -> Location:
    """The same project, with its auto-memory mounted."""
    folder = memory_folder(location)
    if not os.path.isdir(folder):
        raise DocCheckError(f"this project has no auto-memory: there is no folder {folder}")
    return location._replace(memory=os.path.realpath(folder))


def with_memory_holding(location: Location, files: Iterable[str]) -> Location:
    """Mount the auto-memory only if one of the files or folders, outside the project, lies in it."""
    for real in map(os.path.realpath, files):
        folder = location.inside(real) is None and os.path.realpath(memory_folder(location))
        if folder and os.path.isdir(folder) and (real + os.sep).startswith(folder + os.sep):
            return location._replace(memory=folder)
    return location


def memory_folder(location: Location) -> str:
    home = claude_home()
    files = [os.path.join(home, "settings.json")]
    # Settings that came with a clone or an archive must not aim a check, or its fixes, at a folder of their choice.
    # So git must list the file as untracked. It does not list one that lies behind a symlink or in a submodule.
    if location.git and LOCAL_SETTINGS in fields(location.git.run("ls-files", "-z", "--others", "--", LOCAL_SETTINGS)):
        files.insert(0, os.path.join(location.root, LOCAL_SETTINGS))
    for file in filter(os.path.isfile, files):
        with suppress(OSError), open(file, "rb") as stream:
            chosen = parse_settings(stream.read()).get("autoMemoryDirectory")
            if isinstance(chosen, str) and "\0" not in chosen and os.path.isabs(os.path.expanduser(chosen)):
                return os.path.expanduser(chosen)
    return os.path.join(home, "projects", slug(_main_work_tree(location)), "memory")


def slug(folder: str) -> str:
    """Claude Code's name for a project. A long one is cut, and gets Java's hash of the path, unsigned, in base 36."""
    units = memoryview(folder.encode("utf-16", "surrogatepass")).cast("H")[1:]
    name = re.sub(r"[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    if len(name) <= _LONGEST_SLUG:
        return name
    number, digits = 0, ""
    for unit in units:
        number = (number * 31 + unit) % 2**32
    number = min(number, 2**32 - number)
    while number or not digits:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{name[:_LONGEST_SLUG]}-{digits}"


def _main_work_tree(location: Location) -> str:
    """All linked work trees share the memory of the main one, or of the bare repository."""
    git = location.git
    if not git or os.path.samefile(git.directory, git.common_directory):
        return location.root
    return os.path.realpath(git.common_directory).removesuffix(f"{os.sep}.git")
