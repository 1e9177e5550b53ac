"""`doc-check rule [NAME]`."""

import argparse

from doc_check.api import Rule
from doc_check.core.config.table import unknown
from doc_check.core.errors import DocCheckError
from doc_check.engine.registry import installed_rules
from doc_check.frontend.cli.main import COMMANDS


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="doc-check rule", description=COMMANDS["rule"])
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.add_argument("--all", action="store_true", help="print every rule's manual, as Markdown")
    options = parser.parse_args(arguments)
    rules = installed_rules()
    if options.all:
        print("# Rules\n\nThis page is the output of `doc-check rule --all`. To change it, edit the rule's module.\n")
        print("| Rule | Default | Finds |\n|---|---|---|")
        for rule in rules.values():
            print(f"| [{rule.name}](#{rule.name}) | {rule.severity} | {_summary(rule)} |")
        for rule in rules.values():
            print(f"\n{_manual(rule)}")
    elif not options.name:
        for rule in rules.values():
            print(f"{rule.name:<{max(map(len, rules))}}  {rule.severity:<7}  {_summary(rule)}")
    elif options.name in rules:
        print(_manual(rules[options.name]))
    else:
        raise DocCheckError(unknown("rule", options.name, rules))
    return 0


def _summary(rule: Rule) -> str:
    return (rule.manual or "").strip().partition("\n")[0]


def _manual(rule: Rule) -> str:
    return f"## {rule.name}\n\nDefault: {rule.severity}.\n\n{(rule.manual or '').strip()}"
