"""Finding what a draft repeats, and comparing two questions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from askonce import limits
from askonce.encoder.encoder import Encoder
from askonce.encoder.queue import Lane
from askonce.errors import Unavailable, bank_not_found
from askonce.index.bank import BankIndex
from askonce.index.follower import Follower, View
from askonce.judge.defaults import DomainClassifier
from askonce.judge.judge import Judge, Verdict
from askonce.judge.threshold import language_pair
from askonce.metrics import Metrics
from askonce.question import Filter, Question, StoredQuestion, domain_key
from askonce.vectors import Floats, similarity

_ATTEMPTS = 5


@dataclass(frozen=True, slots=True)
class Search:
    draft: Question
    banks: Sequence[str]
    limit: int = limits.DEFAULT_MATCHES
    filter: Filter = field(default_factory=Filter)
    excluded: frozenset[tuple[str, str]] = frozenset()  # Bank and id.
    siblings: Sequence[Question] = ()


@dataclass(frozen=True, slots=True)
class Draft:
    """A question as it was read: a vector and a language for each wording."""

    question: Question
    vectors: Floats
    languages: list[str]
    cut: bool
    domain: str
    domain_inferred: bool


class Match(NamedTuple):
    question: Question | StoredQuestion
    verdict: Verdict
    language: str
    sibling_index: int | None = None


class Answer(NamedTuple):
    draft: Draft
    matches: list[Match]
    more_redundant: bool
    calibration_version: int | None


class _Candidate(NamedTuple):
    verdict: Verdict
    language: str
    revision: int = 0
    sibling_index: int = 0  # If there is no revision.

    def rank(self) -> tuple[bool, float, int, int]:
        redundant, score = self.verdict.redundant, self.verdict.similarity
        return not redundant, -score, self.revision, self.sibling_index


class Matcher:
    def __init__(
        self,
        encoder: Encoder,
        follower: Follower,
        infer_domain: DomainClassifier | None,
        metrics: Metrics,
    ) -> None:
        self._encoder = encoder
        self._follower = follower
        self._infer_domain = infer_domain
        self._stage = {
            name: metrics.stage_seconds.labels(name) for name in ("catch_up", "search", "fetch")
        }

    def find(self, searches: Sequence[Search], lane: Lane) -> list[Answer]:
        questions = [question for each in searches for question in (each.draft, *each.siblings)]
        drafts = iter(self.read(questions, lane))
        return [
            self.answer(search, next(drafts), [next(drafts) for _ in search.siblings])
            for search in searches
        ]

    def compare(self, pairs: Sequence[tuple[Question, Question]], lane: Lane) -> list[Answer]:
        drafts = self.read([question for pair in pairs for question in pair], lane)
        judge = self._follower.caught_up().judge
        answers = []
        for first, second in zip(drafts[::2], drafts[1::2], strict=True):
            if second.question.domain and not first.question.domain:
                first = replace(first, domain=second.domain, domain_inferred=False)
            nearest = _nearest_wordings(judge, first, second)
            match = Match(second.question, nearest.verdict, nearest.language)
            first = replace(first, cut=first.cut or second.cut)
            answers.append(Answer(first, [match], False, judge.calibration_version))
        return answers

    def read(self, questions: Sequence[Question], lane: Lane) -> list[Draft]:
        readings = [question.readings() for question in questions]
        drafts = []
        for question, (vectors, cut) in zip(
            questions, self._encoder.encode(readings, lane), strict=True
        ):
            domain, inferred = domain_key(question.domain), False
            if not domain and self._infer_domain:
                domain, inferred = self._infer_domain(vectors[0]), True
            drafts.append(Draft(question, vectors, question.languages(), cut, domain, inferred))
        return drafts

    def answer(self, search: Search, draft: Draft, siblings: Sequence[Draft] = ()) -> Answer:
        for _ in range(_ATTEMPTS):
            with self._stage["catch_up"].time():
                view = self._follower.caught_up()
            with self._stage["search"].time():
                ranked = sorted(_candidates(view, search, draft, siblings), key=_Candidate.rank)
            chosen = sorted(ranked[: search.limit], key=lambda each: each.rank()[1:])
            revisions = [each.revision for each in chosen if each.revision]
            with self._stage["fetch"].time():
                stored = self._follower.questions(view, revisions)
            if len(stored) < len(revisions):
                continue  # A match was changed between the search and the fetch.
            matches = [
                Match(stored[revision], verdict, language)
                if revision
                else Match(search.siblings[place], verdict, language, place)
                for verdict, language, revision, place in chosen
            ]
            more = len(ranked) > search.limit and ranked[search.limit].verdict.redundant
            return Answer(draft, matches, more, view.judge.calibration_version)
        raise Unavailable("the matching questions keep changing; try again")


def _candidates(
    view: View, search: Search, draft: Draft, siblings: Sequence[Draft]
) -> Iterator[_Candidate]:
    for place, sibling in enumerate(siblings):
        yield _nearest_wordings(view.judge, draft, sibling)._replace(sibling_index=place)
    for bank in search.banks:
        if bank not in view.bank_keys:
            raise bank_not_found(bank)
        excluded = {id for excluded_bank, id in search.excluded if excluded_bank == bank}
        yield from _in_bank(view.judge, view.indexes[view.bank_keys[bank]], search, draft, excluded)


def _in_bank(
    judge: Judge, index: BankIndex, search: Search, draft: Draft, excluded: set[str]
) -> Iterable[_Candidate]:
    """At least the best questions up to the limit, and one more redundant one if there is one.

    Thresholds differ by language pair, so a redundant translation can lie below questions that are
    not redundant. The search widens until nothing further down could change the answer.
    """
    best: dict[str, _Candidate] = {}
    for vector, language in zip(draft.vectors, draft.languages, strict=True):
        count = 2 * search.limit
        while True:
            hits = index.search(vector, count, search.filter, excluded)
            redundant = set()
            for hit in hits:
                languages = language_pair(language, hit.language)
                verdict = judge.verdict(hit.similarity, draft.domain, languages)
                found = _Candidate(verdict, hit.language, hit.revision)
                best[hit.id] = min(best.get(hit.id, found), found, key=_Candidate.rank)
                if verdict.redundant:
                    redundant.add(hit.id)
            if len(hits) < count or len(redundant) > search.limit:
                break
            enough = len({hit.id for hit in hits}) >= search.limit
            if enough and hits[-1].similarity < judge.lowest_threshold(draft.domain):
                break
            count *= 4
    return best.values()


def _nearest_wordings(judge: Judge, draft: Draft, other: Draft) -> _Candidate:
    candidates = (
        _Candidate(
            judge.verdict(similarity(score), draft.domain, language_pair(own, theirs)), theirs
        )
        for own, scores in zip(draft.languages, draft.vectors @ other.vectors.T, strict=True)
        for theirs, score in zip(other.languages, scores, strict=True)
    )
    return min(candidates, key=_Candidate.rank)
