"""`doc-check context [DIR] [--read FILE]`."""

import argparse
import os

from doc_check.cli.main import COMMANDS
from doc_check.core.errors import DocCheckError
from doc_check.project.project import Project
from doc_check.repo.location import locate
from doc_check.report.context import as_json, as_tree
from doc_check.report.terminal import show


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="doc-check context", description=COMMANDS["context"])
    parser.add_argument("folder", nargs="?", default=".", metavar="DIR", help="where the agent starts (default: here)")
    parser.add_argument("--read", metavar="FILE", help="a file that the agent then opens")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    options = parser.parse_args(arguments)
    if not os.path.isdir(options.folder):
        raise DocCheckError(f"{options.folder}: no such folder")
    location = locate(options.folder)
    read = options.read and location.relative(options.read)
    context = Project.open(location).loader.context(location.relative(options.folder), read)
    show(as_json(context) if options.format == "json" else as_tree(context, read))
    return 0
