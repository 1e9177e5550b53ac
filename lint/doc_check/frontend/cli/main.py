"""`doc-check`: pick the command, and import only that one."""

import sys
from importlib import import_module

from doc_check.core.terminal import guarded

COMMANDS = {
    "context": "show what the agent loads, and what it skips",
    "search": "find the notes that answer a question",
    "summary": "generate the session summary from its logs",
    "affected": "list the passages that a code change touches",
    "guard": "hold documentation edits to the guardrails",
    "sync": "let an agent mend the affected passages",
    "audit": "let an agent look for what no rule can see",
    "log": "show what sync and audit changed lately",
    "graph": "show the link graph",
    "server": "run the language server",
    "hook": "answer a Claude Code hook event",
    "init": "write a configuration, and set up hooks or CI",
    "rule": "list the rules, or explain one",
}


def main() -> int:
    arguments = sys.argv[1:]
    name = "check"
    if arguments and arguments[0] in COMMANDS:
        name = arguments.pop(0)
    failure_status = 2
    if name == "hook":  # exit 2 would block the agent, which a fault of ours must never do
        failure_status = 1
    return guarded("doc-check", lambda: import_module(f"doc_check.frontend.cli.{name}").main(arguments), failure_status)
