"""How well the search answers the user's own questions."""

from collections.abc import Mapping
from typing import Any

from doc_check.core.errors import DocCheckError
from doc_check.core.text import decode
from doc_check.search.index import SearchIndex
from doc_check.search.ranking import SIGNALS, Ranker

RANKS_SCORED = 10  # an answer further down is as good as none
Questions = list[tuple[str, set[str]]]  # each with the paths that answer it


def parse_questions(name: str, data: bytes) -> Questions:
    """Tab-separated: a question, and the paths that answer it. A header row may name these among other columns."""
    asked, answered = 0, 1
    questions: Questions = []
    for number, line in enumerate(decode(data).split("\n"), 1):
        row = line.split("\t")
        if {"question", "answers"} <= set(row) and not questions:
            asked, answered = row.index("question"), row.index("answers")
        elif len(row) > max(asked, answered) and row[answered].strip():
            answers = {path.strip().removeprefix("./") for path in row[answered].split(",")}
            questions.append((row[asked], answers - {""}))
        elif line.strip():
            raise DocCheckError(f"{name}:{number}: expected a question, a tab, and the paths that answer it")
    if not questions:
        raise DocCheckError(f"{name}: it holds no question")
    return questions


def evaluate(index: SearchIndex, reads: Mapping[str, float], questions: Questions) -> dict[str, Any]:
    sums = {}
    for left_out in "", *SIGNALS:
        sums[left_out] = {"first": 0.0, "top_three": 0.0, "mean_reciprocal_rank": 0.0}
    missed, not_indexed = [], set()
    for question, answers in questions:
        ranker = Ranker(index, reads, question, RANKS_SCORED)
        not_indexed |= answers - index.standings.keys()
        for left_out, quality in sums.items():
            is_right = [result.path in answers for result in ranker.results(left_out)]
            if any(is_right):
                quality["first"] += is_right[0] / len(questions)
                quality["top_three"] += any(is_right[:3]) / len(questions)
                quality["mean_reciprocal_rank"] += 1 / (is_right.index(True) + 1) / len(questions)
            elif not left_out:
                missed.append(question)
    figures = {"questions": len(questions), "with_all": sums.pop(""), "without": sums}
    return figures | {"missed": missed, "not_indexed": sorted(not_indexed)}
