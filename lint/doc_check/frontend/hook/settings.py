"""Our hook in Claude Code's settings, and when the plug-in's hook gives way to it."""

import os
import re
import shlex
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from doc_check.engine.checker import CheckOptions
from doc_check.files.location import Location, locate
from doc_check.frontend.hook.events import Event, parse_options
from doc_check.loading.settings import LOCAL_SETTINGS, PROJECT_SETTINGS, claude_home, parse_settings
from doc_check.project.project import Project

_OUR_COMMAND = r"""\bdoc-check(?:\.exe)?["']*\s+hook\b([^;&|<>]*)"""
_ARGUMENT = r"""'[^']*'|"[^"]*"|[^\s"']+"""  # a lone quote was opened before, as in `sh -c 'doc-check hook'`


def our_hook(settings: dict[str, Any], event: str, tool: str) -> tuple[dict[str, Any], list[str]] | None:
    """The entry that runs `doc-check hook` for this tool, and the arguments that it passes."""
    for group in _list_in(settings.get("hooks"), event):
        for hook in _list_in(group, "hooks"):
            with suppress(KeyError, TypeError, re.error):  # Claude Code cannot use such an entry either
                found = re.search(_OUR_COMMAND, f"{hook['command']} {shlex.join(hook.get('args', []))}")
                if found and _matches(group.get("matcher") or "*", tool):
                    return hook, [word.strip("\"'") for word in re.findall(_ARGUMENT, found[1])]
    return None


def _list_in(table: object, key: str) -> list[Any]:
    if isinstance(table, dict) and isinstance(table.get(key), list):
        return list(table[key])
    return []


def _matches(matcher: str, tool: str) -> bool:
    if re.fullmatch(r"[\w|]+", matcher):  # a list of tools; any other is a pattern
        return tool in matcher.split("|")
    return matcher == "*" or bool(re.search(matcher, tool))


def options_for(location: Location, event: Event, given: Namespace) -> Namespace | None:
    """None when this hook is to say nothing. The plug-in's runs in every project, and beside any of the user's."""
    if "DOC_CHECK_PLUGIN" not in os.environ:
        return given
    in_force = [Path(claude_home(), "settings.json")]
    of_project = []
    for name in PROJECT_SETTINGS:
        in_force.append(Path(event.session, name))
        of_project.append(Path(location.root, name))
    if git := locate(event.session).git:  # the main work tree's personal settings count in all folders and work trees
        common = Path(git.common_directory)
        main_work_tree = common.parent if common.name == ".git" else git.root
        in_force.append(Path(main_work_tree, LOCAL_SETTINGS))
    for file in in_force + of_project:
        if not os.path.isfile(file):
            continue
        found = our_hook(parse_settings(file.read_bytes()), event.name, event.tool)
        if found and file in in_force:
            return None
        if found:  # started in a subfolder, Claude Code does not run the project's hook, so this one takes its place
            return parse_options(found[1])
    # Asked with no cache, so that nothing is written to a project that has no agent file.
    has_root_file = os.path.isfile(location.absolute("CLAUDE.md")) or os.path.isfile(location.absolute("AGENTS.md"))
    if has_root_file or Project.open(location._replace(memory=None)).corpus:
        return given
    return None


def check_options(location: Location, options: Namespace) -> CheckOptions:
    """File names start at the project's root, because the agent's working directory wanders."""
    config = options.config and os.path.join(location.root, options.config)
    baseline = options.baseline and os.path.join(location.root, options.baseline)
    return CheckOptions(config, baseline)
