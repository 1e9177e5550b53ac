"""The installed rules, and those of them that a configuration turns on."""

import re
import sys
import time
from collections.abc import Collection, Mapping
from functools import reduce
from importlib import import_module
from typing import Any, get_args

from doc_check.api.rule import Rule, Trait
from doc_check.core.config.model import Config
from doc_check.core.config.table import LEVEL, OPTION_TYPES, check_options, unknown
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Severity
from doc_check.core.store import Key, Store, StoreTable
from doc_check.files.stamps import stamp

GROUP = "doc_check.rules"

# A suppression comment could not name any other rule.
_NAME = r"[^\s,\[\]](?:[^\n,\[\]]*[^\s,\[\]])?"
_ENTRY_POINTS = StoreTable[Key, list[str]]("entry points")
_installed: dict[str, Rule] = {}


def installed_rules(store: Store | None = None) -> dict[str, Rule]:
    """By name. They are loaded once, and a store spares that first call the slow import of `importlib.metadata`."""
    if not _installed:
        # Installing or removing a package changes the folder that holds it.
        now = time.time_ns()
        folders = tuple((folder, stamp(folder or ".", now) or now) for folder in sys.path)
        _installed.update(_load((store or Store()).one(_ENTRY_POINTS, folders, _entry_points)))
    return _installed


def _entry_points() -> list[str]:
    from importlib.metadata import entry_points

    return [entry.value.partition("[")[0].replace(" ", "") for entry in entry_points(group=GROUP)]


def _load(entry_points: list[str]) -> dict[str, Rule]:
    """An entry point gives one rule or a list of them."""
    rules: dict[str, Rule] = {}
    for entry_point in entry_points:
        try:
            module, _, names = entry_point.partition(":")
            loaded: Any = reduce(getattr, filter(None, names.split(".")), import_module(module))
            if isinstance(loaded, Rule) or callable(loaded):
                loaded = [loaded]
            for rule in loaded:
                if fault := registration_fault(rule):
                    raise ValueError(fault)
                if rules.setdefault(rule.name, rule) is not rule:
                    raise ValueError(f"the name `{rule.name}` is taken")
        except Exception as error:
            raise DocCheckError(f"cannot load the rules of {entry_point}: {error}") from error
    if not rules:
        raise DocCheckError("no rules are installed, so nothing can be checked; install doc-check again")
    return dict(sorted(rules.items()))


def registration_fault(rule: object) -> str | None:
    """What is wrong with something that is registered as a rule, if anything."""
    if not isinstance(rule, Rule):
        return f"it gives a {type(rule).__name__}, not a Rule or a list of them"
    if not isinstance(rule.name, str) or not re.fullmatch(_NAME, rule.name):
        return f"{rule.name!r} cannot be a rule's name; use words and dashes"
    if rule.severity not in get_args(Severity):
        return f'the severity of `{rule.name}` is {rule.severity!r}, and must be "error" or "warning"'
    if not isinstance(rule.manual, str | None):
        return f"the manual of `{rule.name}` is not text"
    if not callable(rule.check) or not callable(rule.check_project or rule.check):
        return f"the check of `{rule.name}` is not a function"
    if isinstance(rule.traits, str) or not isinstance(rule.traits, Collection):
        return f"the traits of `{rule.name}` are not a list"
    for trait in rule.traits:
        if trait not in get_args(Trait):
            return f"`{rule.name}` has the {unknown('trait', str(trait), get_args(Trait))}"
    return _options_fault(rule)


def _options_fault(rule: Rule) -> str | None:
    if not isinstance(rule.options, Mapping):
        return f"the options of `{rule.name}` are not a mapping from names to defaults"
    if LEVEL in rule.options:
        return f"`{rule.name}` cannot have an option named `{LEVEL}`, which sets its severity"
    for name, default in rule.options.items():
        if type(default) not in OPTION_TYPES:
            return f"the default of `{rule.name}`'s option `{name}` must be a bool, int, float, str or list"
    return None


def enabled_rules(config: Config, store: Store | None = None) -> dict[str, Rule]:
    """By name. Raises DocCheckError when the configuration names a rule or an option that does not exist."""
    rules = installed_rules(store)
    if not config.source:
        return rules
    file = config.source.path
    named = [*config.rules, *config.rule_options]
    enabled = {name for name in rules if config.rules.get(name) != "off"}
    for override in config.overrides:
        named += override.rules
        enabled.update(name for name, level in override.rules.items() if level != "off")
    for name in named:
        if name not in rules:
            raise DocCheckError(f"{file}: {unknown('rule', name, rules)}")
    for name, options in config.rule_options.items():
        check_options(file, name, options, rules[name].options)
    if not enabled:
        raise DocCheckError(f"{file}: every rule is off, so nothing can be checked")
    return {name: rules[name] for name in sorted(enabled)}


def rules_with(trait: Trait) -> set[str]:
    """The names of the installed rules that declare a trait."""
    return {name for name, rule in installed_rules().items() if trait in rule.traits}


def code_files() -> list[str]:
    """The files of the rules' packages, as far as they are loaded. The store itself answers for this program's."""
    packages = {rule.check.__module__.partition(".")[0] for rule in installed_rules().values()}
    files = set()
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in packages and (file := getattr(module, "__file__", None)):
            files.add(file)
    return sorted(files)
