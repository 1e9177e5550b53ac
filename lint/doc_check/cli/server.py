"""`doc-check server`."""

import argparse
import sys
from contextlib import redirect_stdout

from doc_check.cli.main import COMMANDS


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="doc-check server", description=COMMANDS["server"])
    parser.add_argument("--stdio", action="store_true", help="the only transport; some editors pass this flag")
    parser.parse_args(arguments)
    from doc_check.lsp.protocol import serve

    # The protocol gets a handle of its own, so that a rule which prints cannot garble it.
    with open(sys.stdout.fileno(), "wb", closefd=False) as writer, redirect_stdout(sys.stderr):
        return 0 if serve(sys.stdin.buffer, writer) else 1
