"""`doc-check search`."""

import argparse
import json
from typing import Any

from doc_check.core import paths
from doc_check.core.terminal import Styled, complain, show
from doc_check.core.text import plural, printable, without_ci_commands
from doc_check.files.location import Location, locate
from doc_check.frontend.cli.main import COMMANDS
from doc_check.search.evaluation import evaluate, parse_questions
from doc_check.search.index import SearchIndex, SearchScope, with_index
from doc_check.search.ranking import SIGNALS, Ranker
from doc_check.search.reads import recent_reads

_PLAIN_MARKS = ("", "true", "yes", "on")  # of an unverified note that gives no reason


def main(arguments: list[str]) -> int:
    options, location = _parse(arguments), locate()
    if options.memory:
        from doc_check.loading.memory import with_memory

        location = with_memory(location)
    scope, reads = SearchScope(location, options.all, options.config), recent_reads(location)
    questions = options.eval and parse_questions(*location.read_argument(options.eval))

    def ask(index: SearchIndex) -> tuple[SearchIndex, str, Any]:
        if changed := index.changes(scope):
            from doc_check.frontend.cli.printing import progress
            from doc_check.search.update import update

            update(index, scope, changed, progress)
        if options.eval:
            return index, "evaluation", evaluate(index, reads, questions)
        if options.stats:
            return index, "stats", _stats(index, reads)
        return index, "results", _results(index, reads, location, options)

    # Printing waits until the index is closed, so that a slow reader holds up no other search.
    index, key, answer = with_index(scope, ask)
    if options.format == "json":
        # An agent reads this too, and escapes would cost it six characters for each of a Korean snippet's.
        show([json.dumps({"version": 1, key: answer}, indent=2, ensure_ascii=False) + "\n"])
    elif options.eval:
        show(_evaluation_as_text(answer))
    elif options.stats:
        show(_stats_as_text(answer))
    elif answer:
        show(_results_as_text(answer, location.relative(".")))
    else:
        message = f"no match in {plural(len(index.standings), 'note')}"
        if index.outside:
            message += f"; --all searches {plural(index.outside, 'more file')}"
        complain("doc-check", message)
    for reason in index.unreadable:
        complain("doc-check", printable(f"not searched: {reason}"))
    return 0


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="doc-check search", description=COMMANDS["search"], allow_abbrev=False)
    add = parser.add_argument
    add("query", nargs="*", metavar="QUERY", help="plain text; put -- before one that starts with a dash")
    add("--all", action="store_true", help="search all Markdown in the project (default: the agent files)")
    add("--memory", action="store_true", help="search the project's auto-memory too")
    add("--limit", type=int, default=10, metavar="N", help="show at most N notes (default: %(default)s)")
    add("--explain", action="store_true", help="show each signal's part of the score")
    add("--stats", action="store_true", help="show how many notes each signal touches, and how many are left out")
    add("--eval", metavar="FILE", help="score the questions in FILE, with each signal on and off")
    add("--format", choices=["text", "json"], default="text")
    add("--config", metavar="FILE", help="use this configuration")
    # Words may stand on both sides of an option, and argparse would still look for options after `--`.
    end = len(arguments)
    if "--" in arguments:
        end = arguments.index("--")
    options = parser.parse_intermixed_args(arguments[:end])
    options.query += arguments[end + 1 :]
    if sum(map(bool, (options.query, options.stats, options.eval))) != 1:
        parser.error("give one of QUERY, --stats and --eval FILE")
    if options.limit < 1:
        parser.error("--limit must be at least 1")
    return options


def _results(index: SearchIndex, reads: dict[str, float], location: Location, options: argparse.Namespace) -> list[Any]:
    ranker, records = Ranker(index, reads, " ".join(options.query), options.limit), []
    for result in ranker.results():
        standing = index.standings[result.path]
        record = {
            "path": location.shown(result.path),
            "line": result.line,
            "heading": result.heading,
            "snippet": ranker.snippet(result),
            "score": round(sum(result.parts.values()), 4),
            "superseded": standing.is_superseded,
            "superseded_by": list(map(location.shown, standing.successors)),
            "source": standing.source or None,
            "unverified": bool(standing.unverified),
            "unverified_reason": None,
        }
        if standing.unverified.lower() not in _PLAIN_MARKS:
            record["unverified_reason"] = standing.unverified
        if options.explain:
            record["signals"] = {name: round(part, 4) for name, part in result.parts.items()}
        records.append(record)
    return records


def _results_as_text(results: list[dict[str, Any]], folder: str) -> Styled:
    for result in results:
        yield printable(f"{paths.seen_from(folder, result['path'])}:{result['line']}"), "bold"
        yield f"  {printable(result['heading'])}".rstrip() + "\n", "cyan"
        if result["snippet"]:  # a note's text must not start a line, where CI would take `::` in it for a command
            yield f"  > {without_ci_commands(printable(result['snippet']))}\n"
        marks = []
        if result["superseded_by"]:
            successors = [paths.seen_from(folder, path) for path in result["superseded_by"]]
            marks.append("superseded by " + " and ".join(successors))
        elif result["superseded"]:
            marks.append("superseded")
        if result["unverified"]:
            marks.append(f"unverified: {result['unverified_reason'] or ''}".removesuffix(": "))
        if result["source"]:
            marks.append(f"source: {result['source']}")
        if marks:
            yield f"  {printable('; '.join(marks))}\n", "yellow"
        if "signals" in result:
            parts = ", ".join(f"{name} {part:.2f}" for name, part in result["signals"].items())
            yield f"  score {result['score']:.2f}: {parts}\n", "dim"
        yield "\n"


def _stats(index: SearchIndex, reads: dict[str, float]) -> dict[str, Any]:
    touched, superseded = dict.fromkeys(SIGNALS, 0), 0
    for path, standing in index.standings.items():
        touched["text"] += bool(standing.terms)
        touched["name"] += 1
        touched["links"] += bool(standing.link_weight)
        touched["recency"] += bool(standing.day)
        touched["use"] += path in reads
        superseded += standing.is_superseded
    left_out = {"outside": index.outside, "unreadable": len(index.unreadable)}
    return {"notes": len(index.standings), "touched": touched, "superseded": superseded, **left_out}


def _stats_as_text(stats: dict[str, Any]) -> Styled:
    yield f"Indexed: {plural(stats['notes'], 'note')}, {stats['superseded']:,} superseded\n", "bold"
    yield f"Searched only with --all: {plural(stats['outside'], 'Markdown file')}\n"
    yield "\nSignals, with the notes that each applies to\n", "bold"
    for signal, count in stats["touched"].items():
        yield f"  {signal:<8}{count:>7,}\n"


def _evaluation_as_text(evaluation: dict[str, Any]) -> Styled:
    row = "{0:<18}{first:>7.2f}{top_three:>11.2f}{mean_reciprocal_rank:>22.3f}\n".format
    count = plural(evaluation["questions"], "question")
    yield f"{count:<18}{'first':>7}{'top three':>11}{'mean reciprocal rank':>22}\n", "bold"
    yield row("all signals", **evaluation["with_all"])
    for signal, quality in evaluation["without"].items():
        yield row(f"without {signal}", **quality)
    for question in evaluation["missed"]:
        yield f"Missed: {printable(question)}\n"
    for path in evaluation["not_indexed"]:
        yield f"Not among the notes searched: {printable(path)}\n", "yellow"
