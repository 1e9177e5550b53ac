"""From a query to its results: the engine finds candidates, and the five signals order them."""

from collections.abc import Collection, Mapping
from datetime import date
from math import log
from typing import NamedTuple

from doc_check.search.index import SearchIndex
from doc_check.search.matching import Match, Query
from doc_check.search.model import SIGNALS, Result, Signal, Standing
from doc_check.search.snippets import snippet
from doc_check.search.terms import query_terms

CANDIDATES = 50  # a note that plain BM25 puts lower than this almost never reaches the first ten
MOST_QUERY_TERMS = 64  # of a pasted page only the rarest count, which bounds the work
SUPERSEDED_FACTOR = 0.5  # below its successor, which has much the same words, but still above a poor match

# A lift is a share of what the words earned, so it orders notes that match alike and cannot make a poor match win.
MOST_LINK_LIFT = 0.06
MOST_RECENCY_LIFT = 0.04
MOST_USE_LIFT = 0.15  # larger, since it is evidence from this very user
# Where each lift has half its greatest size.
_HALF_LINK_WEIGHT = 4
_HALF_AGE_DAYS = 30
_HALF_READS = 3


class MatchedNote(NamedTuple):
    id: int
    standing: Standing
    match: Match


class Ranker:
    def __init__(self, index: SearchIndex, reads: Mapping[str, float]) -> None:
        self._index = index
        self._reads = reads
        self._totals = index.totals()

    def search(self, text: str, limit: int) -> list[Result]:
        query = self.query(text)
        results = []
        for candidate in self.ordered(self.candidates(query, limit))[:limit]:
            section, line = candidate.match.place()
            shown = snippet(self._index.text(candidate.id), line, query.rarity)
            parts = self._parts(candidate, SIGNALS)
            results.append(Result(candidate.standing, line, section.title, shown, sum(parts.values()), parts))
        return results

    def query(self, text: str) -> Query:
        terms, rarity = query_terms(text), {}
        for term in dict.fromkeys(terms):
            if holders := self._index.notes_with(term):
                rarity[term] = log(1 + (self._totals.notes - holders + 0.5) / (holders + 0.5))
        rarest = sorted(rarity, key=lambda term: -rarity[term])[:MOST_QUERY_TERMS]
        return Query(terms, {term: rarity[term] for term in rarest})

    def candidates(self, query: Query, limit: int) -> list[MatchedNote]:
        if not query.rarity:
            return []
        found = []
        for note in self._index.best_matches(query.rarity, min(max(limit, CANDIDATES), self._totals.notes)):
            standing, terms = self._index.note(note)
            found.append(MatchedNote(note, standing, Match(query, terms, self._totals)))
        return found

    def ordered(self, candidates: list[MatchedNote], signals: Collection[Signal] = SIGNALS) -> list[MatchedNote]:
        """Best first, by these signals alone. One that earns nothing from them is left out."""
        scores = {each.id: sum(self._parts(each, signals).values()) for each in candidates}
        scored = [each for each in candidates if scores[each.id]]
        return sorted(scored, key=lambda each: (-scores[each.id], each.standing.path))

    def _parts(self, candidate: MatchedNote, signals: Collection[Signal]) -> dict[str, float]:
        standing = candidate.standing
        by_words = {"text": candidate.match.text_score, "name": candidate.match.name_score}
        parts = {signal: score for signal, score in by_words.items() if signal in signals}
        earned = sum(parts.values())
        lifts = {
            "links": MOST_LINK_LIFT * _saturated(standing.link_weight, _HALF_LINK_WEIGHT),
            "recency": MOST_RECENCY_LIFT * self._freshness(standing.day),
            "use": MOST_USE_LIFT * _saturated(self._reads.get(standing.path, 0), _HALF_READS),
        }
        parts |= {signal: earned * lift for signal, lift in lifts.items() if signal in signals}
        if standing.is_superseded:
            parts["superseded"] = (SUPERSEDED_FACTOR - 1) * sum(parts.values())
        return parts

    def _freshness(self, day: str) -> float:
        """Age counts from the latest event, so a project that has rested for a year still has recent ones."""
        if not day:
            return 0
        latest = min(date.fromisoformat(self._totals.latest_day), date.today())
        age = max((latest - date.fromisoformat(day)).days, 0)
        return 1 - _saturated(age, _HALF_AGE_DAYS)


def _saturated(amount: float, half: float) -> float:
    """From 0 toward 1."""
    return amount / (amount + half)
