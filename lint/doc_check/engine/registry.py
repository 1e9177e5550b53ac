"""The installed rules."""

import sys
from functools import cache
from importlib.metadata import entry_points

from doc_check.api import Rule
from doc_check.core import words
from doc_check.core.errors import DocCheckError

GROUP = "doc_check.rules"


@cache
def installed_rules() -> dict[str, Rule]:
    """By name. An entry point gives one rule or a list of them."""
    rules: dict[str, Rule] = {}
    for entry in entry_points(group=GROUP):
        try:
            loaded = entry.load()
            for rule in [loaded] if isinstance(loaded, Rule) else loaded:
                if rules.setdefault(rule.name, rule) is not rule:
                    raise ValueError(f"the name `{rule.name}` is taken")
        except Exception as error:
            raise DocCheckError(f"cannot load the rules of {entry.value}: {error}") from error
    if not rules:
        raise DocCheckError("no rules are installed, so nothing can be checked; install doc-check again")
    return dict(sorted(rules.items()))


def code_files() -> list[str]:
    """The files of this program and of the rules' packages, as far as they are loaded."""
    packages = {"doc_check", *(rule.check.__module__.partition(".")[0] for rule in installed_rules().values())}
    modules = (module for name, module in list(sys.modules.items()) if name.partition(".")[0] in packages)
    files = {file for module in modules if (file := getattr(module, "__file__", None))}
    return sorted(files | set(map(str, words.FOLDER.glob("*.toml"))))
