"""Figures about the search itself: which signals can act, and how well it answers the user's own questions."""

import csv
import io
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from doc_check.core.errors import DocCheckError
from doc_check.core.text import decode
from doc_check.search.index import SearchIndex
from doc_check.search.model import SIGNALS, Signal
from doc_check.search.ranking import Ranker

RANKS_SCORED = 10  # an answer further down is as good as none


class SearchStats(NamedTuple):
    notes: int
    touched: dict[Signal, int]  # the notes for which each signal can be more than nothing
    superseded: int
    outside: int
    unreadable: int


class LabelledQuestion(NamedTuple):
    text: str
    answers: list[str]


class Quality(NamedTuple):
    """Shares of the questions, from 0 to 1."""

    first: float
    top_three: float
    mean_reciprocal_rank: float


class Evaluation(NamedTuple):
    questions: int
    with_all: Quality
    without: dict[Signal, Quality]
    missed: list[str]  # the questions whose answer is not among the results at all
    not_indexed: list[str]  # answers that no search could have found


def stats_of(index: SearchIndex, reads: Mapping[str, float]) -> SearchStats:
    standings, totals = list(index.standings()), index.totals()
    touched: dict[Signal, int] = {
        "text": index.notes_with_text(),
        "name": len(standings),  # each has a path
        "links": len([each for each in standings if each.link_weight]),
        "recency": len([each for each in standings if each.day]),
        "use": len([each for each in standings if each.path in reads]),
    }
    superseded = len([each for each in standings if each.is_superseded])
    return SearchStats(totals.notes, touched, superseded, len(totals.outside), len(totals.unreadable))


def parse_questions(name: str, data: bytes) -> list[LabelledQuestion]:
    """Tab-separated: a question, and the paths that answer it. A header row may name these among other columns."""
    rows = csv.reader(io.StringIO(decode(data).replace("\0", "")), delimiter="\t", quoting=csv.QUOTE_NONE)
    asked, answered = 0, 1
    questions: list[LabelledQuestion] = []
    try:
        for row in rows:
            if {"question", "answers"} <= set(row) and not questions:
                asked, answered = row.index("question"), row.index("answers")
            elif "".join(row).strip():
                if len(row) <= max(asked, answered) or not row[answered].strip():
                    raise csv.Error("expected a question, a tab, and the paths that answer it")
                answers = [path.strip().removeprefix("./") for path in row[answered].split(",") if path.strip()]
                questions.append(LabelledQuestion(row[asked], answers))
    except csv.Error as error:
        raise DocCheckError(f"{name}:{rows.line_num}: {error}") from None
    if not questions:
        raise DocCheckError(f"{name}: it holds no question")
    return questions


def evaluate(index: SearchIndex, reads: Mapping[str, float], questions: Sequence[LabelledQuestion]) -> Evaluation:
    ranker = Ranker(index, reads)
    ranks: dict[Signal | None, list[int | None]] = {left_out: [] for left_out in (None, *SIGNALS)}
    for question in questions:
        candidates = ranker.candidates(ranker.query(question.text), RANKS_SCORED)
        for left_out, found in ranks.items():
            ordered = ranker.ordered(candidates, [signal for signal in SIGNALS if signal != left_out])
            found.append(_rank([each.standing.path for each in ordered], question.answers))
    answers = set[str]().union(*(question.answers for question in questions))
    return Evaluation(
        questions=len(questions),
        with_all=_quality(ranks[None]),
        without={signal: _quality(ranks[signal]) for signal in SIGNALS},
        missed=[question.text for question, rank in zip(questions, ranks[None], strict=True) if rank is None],
        not_indexed=sorted(answers - {standing.path for standing in index.standings()}),
    )


def _rank(paths: list[str], answers: list[str]) -> int | None:
    return next((rank for rank, path in enumerate(paths[:RANKS_SCORED], 1) if path in answers), None)


def _quality(ranks: list[int | None]) -> Quality:
    found = [rank for rank in ranks if rank]
    return Quality(
        first=found.count(1) / len(ranks),
        top_three=len([rank for rank in found if rank <= 3]) / len(ranks),
        mean_reciprocal_rank=fmean(1 / rank if rank else 0 for rank in ranks),
    )
