"""From a query to its results: SQLite finds candidates, and five signals order them.

The weights lie in the middle of a wide range that ranks alike. docs/performance.md has the figures.
"""

import re
import textwrap
from collections import Counter
from collections.abc import Collection, Mapping
from datetime import date
from itertools import pairwise
from math import log
from typing import NamedTuple

from doc_check.search.index import IndexedNote, SearchIndex, Standing
from doc_check.search.terms import query_terms, terms

SIGNALS = ("text", "name", "links", "recency", "use")
CANDIDATES = 50  # a note that plain BM25 puts lower than this almost never reaches the first ten
MOST_QUERY_TERMS = 64  # of a pasted page only the rarest count, which bounds the work
PASSAGE_TERMS = 30  # two or three sentences
PHRASE_REACH = 2  # one word may stand between two neighbours of the query, as in "refund the order"
SNIPPET_CHARACTERS = 200  # two lines of a terminal; ten results then cost an agent some 700 tokens
# BM25's k1, how slowly repeats stop counting, and b, how much length counts against a text.
_NOTE_BM25 = 2.0, 0.75  # a note that keeps returning to a word is about it
_SECTION_BM25 = 1.2, 0.4  # with more weight on length, a bare heading would beat any text
_CLOSENESS_WEIGHT, _NAME_WEIGHT = 0.5, 0.4  # relative to BM25 over the whole note
# A lift is a share of what the words earned, so it cannot make a poor match win. Each has half its greatest size at
# the second number: the weight of links, the days of age, or the reads.
_LINK_LIFT, _HALF_LINKS = 0.06, 4
_RECENCY_LIFT, _HALF_AGE = 0.04, 30
_USE_LIFT, _HALF_READS = 0.15, 3  # larger, since it is evidence from this very user
_SUPERSEDED_LOSS = 0.5  # below its successor, which has much the same words, but still above a poor match


class Result(NamedTuple):
    path: str
    line: int
    heading: str
    text: str  # of the whole note
    parts: dict[str, float]  # by signal, and what being superseded took away; they add up to the score


class Ranker:
    """One query, with the notes that may answer it."""

    def __init__(self, index: SearchIndex, reads: Mapping[str, float], query: str, limit: int) -> None:
        self._standings, self._reads, self._limit = index.standings, reads, limit
        all_terms, all_sections, self._latest_day = 0, 0, ""
        for standing in index.standings.values():
            all_terms += standing.terms
            all_sections += standing.sections
            self._latest_day = max(self._latest_day, standing.day)
        notes = len(index.standings)
        self._mean_note, self._mean_section = max(all_terms, 1) / notes, max(all_terms, 1) / all_sections
        asked, rarity = query_terms(query), {}
        for term in dict.fromkeys(asked):
            if holders := index.notes_with(term):
                rarity[term] = log(1 + (notes - holders + 0.5) / (holders + 0.5))
        self._rarity = dict(sorted(rarity.items(), key=lambda item: -item[1])[:MOST_QUERY_TERMS])
        self._phrases = set(pairwise(asked))
        self._matches = []
        if rarity:
            for path, note in index.best_matches(self._rarity, max(limit, CANDIDATES)).items():
                self._matches.append(self._match(path, note))

    def results(self, without: str = "") -> list[Result]:
        """Best first, by all signals but the one so named. A note that earns nothing from them is left out."""
        results = []
        for match in self._matches:
            parts, standing = dict(match.parts), self._standings[match.path]
            parts.pop(without, None)
            earned, reads = sum(parts.values()), self._reads.get(match.path, 0)
            parts["links"] = earned * _LINK_LIFT * standing.link_weight / (standing.link_weight + _HALF_LINKS)
            parts["recency"] = earned * _RECENCY_LIFT * self._freshness(standing)
            parts["use"] = earned * _USE_LIFT * reads / (reads + _HALF_READS)
            parts.pop(without, None)
            if standing.is_superseded:
                parts["superseded"] = -_SUPERSEDED_LOSS * sum(parts.values())
            if earned:
                results.append(match._replace(parts=parts))
        return sorted(results, key=lambda result: (-sum(result.parts.values()), result.path))[: self._limit]

    def snippet(self, result: Result) -> str:
        """The result's line and the next few of its section, or the part of a long line with most of the query."""
        first, *following = result.text.split("\n")[result.line - 1 : result.line + 4]
        words = re.sub("^#+ .*", "", first).split()  # a heading is shown anyway
        if len(" ".join(words)) > SNIPPET_CHARACTERS:
            parts = textwrap.wrap(" ".join(words), SNIPPET_CHARACTERS, subsequent_indent="…")
            best = max(parts, key=lambda part: self._weight(terms(part)))
            if best is not parts[-1]:
                best += "…"
            return best
        for line in following:
            if re.match("#+ ", line):
                break
            if not re.fullmatch(r"[\s|:*_=-]*|\s*(?:```|~~~|<!--).*", line):
                words += line.split()
        return "".join(textwrap.wrap(" ".join(words), SNIPPET_CHARACTERS, max_lines=1, placeholder="…"))

    def _match(self, path: str, note: IndexedNote) -> Result:
        """It is placed where the best section and the fullest line agree most, or else at the first heading."""
        lines = note.body.split("\n")
        line, heading, _ = max(note.sections, key=lambda section: bool(section[2]))
        best_section = best_line = 0.0
        for (start, title, heading_terms), (end, _, _) in pairwise([*note.sections, (len(lines) + 1, "", "")]):
            section = " ".join(lines[start - 1 : end - 1]).split()
            if self._weight(section):
                score = self._bm25(_SECTION_BM25, section, self._mean_section, heading_terms.split())
                best_section = max(best_section, score)
                for number in range(start, end):
                    weight = self._weight(lines[number - 1].split())
                    if weight and score + weight > best_line:
                        line, heading, best_line = number, title, score + weight
        body = note.body.split()
        text = self._bm25(_NOTE_BM25, body, self._mean_note) + _CLOSENESS_WEIGHT * (best_section + self._nearness(body))
        parts = {"text": text, "name": _NAME_WEIGHT * self._weight(note.name.split())}
        return Result(path, line, heading, note.text, parts)

    def _weight(self, found: Collection[str]) -> float:
        return sum(sorted(map(self._rarity.__getitem__, self._rarity.keys() & found)))

    def _bm25(self, form: tuple[float, float], text: list[str], mean: float, headings: Collection[str] = ()) -> float:
        """The headings over a section say what it is about, so each of their terms counts once in it."""
        (k1, b), score = form, 0.0
        counts = Counter(filter(self._rarity.__contains__, [*text, *set(headings)]))
        for term, count in sorted(counts.items()):
            score += self._rarity[term] * count * (k1 + 1) / (count + k1 * (1 - b + b * len(text) / mean))
        return score

    def _nearness(self, body: list[str]) -> float:
        """The most of the query that a passage holds, and its pairs of neighbours, each worth its commoner word."""
        passage, pairs = 0.0, {}
        for position, term in enumerate(body):
            if term in self._rarity:
                passage = max(passage, self._weight(body[position : position + PASSAGE_TERMS]))
                for other in body[position + 1 : position + 1 + PHRASE_REACH]:
                    if other != term and other in self._rarity and (term, other) in self._phrases:
                        pairs[term, other] = min(self._rarity[term], self._rarity[other])
        return passage + sum(sorted(pairs.values()))

    def _freshness(self, standing: Standing) -> float:
        """Age counts from the latest event, so a project that has rested for a year still has recent ones."""
        if not standing.day:
            return 0
        latest = min(date.fromisoformat(self._latest_day), date.today())
        return _HALF_AGE / (_HALF_AGE + max((latest - date.fromisoformat(standing.day)).days, 0))
