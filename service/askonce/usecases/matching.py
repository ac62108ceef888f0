"""Finding what a draft repeats, and comparing two questions."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from askonce.encoder.encoder import Encoder
from askonce.encoder.queue import Lane
from askonce.errors import Unavailable
from askonce.index.follower import Follower, View
from askonce.index.shelf import Shelved
from askonce.judge.defaults import DomainClassifier
from askonce.judge.differences.relation import UNRELATED, Comparison, Profiles, compare, is_near
from askonce.judge.judge import Verdict
from askonce.metrics import Metrics
from askonce.question import Question, StoredQuestion, domain_key
from askonce.usecases.ranking import Candidate, Draft, Search, candidates, nearest_wordings

_ATTEMPTS = 5
_STAGES = ("catch_up", "search", "fetch", "differences")


class Match(NamedTuple):
    question: Question | StoredQuestion
    verdict: Verdict
    comparison: Comparison
    language: str
    # Which wording of the draft met which of the match: 0 is the question, then its translations.
    wordings: tuple[int, int]
    sibling_index: int | None = None


class Answer(NamedTuple):
    draft: Draft
    matches: list[Match]
    more_redundant: bool
    text_cut: bool
    calibration_version: int | None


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
        self._stage = {name: metrics.stage_seconds.labels(name) for name in _STAGES}

    def find(self, searches: Sequence[Search], lane: Lane) -> list[Answer]:
        questions = [question for each in searches for question in (each.draft, *each.siblings)]
        views: list[View] = []
        drafts = iter(self.read(questions, lane, lambda: views.append(self._caught_up())))
        return [
            self.answer(search, next(drafts), [next(drafts) for _ in search.siblings], views[0])
            for search in searches
        ]

    def compare(self, pairs: Sequence[tuple[Question, Question]], lane: Lane) -> list[Answer]:
        drafts = self.read([question for pair in pairs for question in pair], lane)
        judge = self._follower.caught_up().judge
        answers = []
        for first, second in zip(drafts[::2], drafts[1::2], strict=True):
            if second.question.domain and not first.question.domain:
                first = first._replace(domain=second.domain, domain_inferred=False)
            nearest = nearest_wordings(judge, first, second)
            matches = _matches(first, [nearest], [second], examine_all=True)
            cut = first.embedding.cut or second.embedding.cut
            answers.append(Answer(first, matches, False, cut, judge.calibration_version))
        return answers

    def read(
        self,
        questions: Sequence[Question],
        lane: Lane,
        meanwhile: Callable[[], object] | None = None,
    ) -> list[Draft]:
        readings = [question.readings() for question in questions]
        embeddings = self._encoder.encode(readings, lane, meanwhile)
        drafts = []
        for question, own, embedding in zip(questions, readings, embeddings, strict=True):
            domain, inferred = domain_key(question.domain), False
            if not domain and self._infer_domain:
                domain, inferred = self._infer_domain(embedding.vectors[0]), True
            profiles = Profiles(question, own, embedding.tokens)
            drafts.append(Draft(question, embedding, profiles, domain, inferred))
        return drafts

    def answer(
        self, search: Search, draft: Draft, siblings: Sequence[Draft] = (), view: View | None = None
    ) -> Answer:
        for _ in range(_ATTEMPTS):
            view = view or self._caught_up()
            with self._stage["search"].time():
                ranked = sorted(candidates(view, search, draft, siblings), key=Candidate.rank)
            chosen = sorted(ranked[: search.limit], key=lambda each: each.rank()[1:])
            revisions = [each.revision for each in chosen if each.revision]
            with self._stage["fetch"].time():
                stored = view.shelf.take(revisions)
            if len(stored) < len(revisions):
                view = None  # A match was changed between the search and the fetch.
                continue
            with self._stage["differences"].time():
                others = [
                    stored[each.revision]
                    if each.sibling_index is None
                    else siblings[each.sibling_index]
                    for each in chosen
                ]
                matches = _matches(draft, chosen, others)
            more = len(ranked) > search.limit and ranked[search.limit].verdict.redundant
            return Answer(draft, matches, more, draft.embedding.cut, view.judge.calibration_version)
        raise Unavailable("the matching questions keep changing; try again")

    def _caught_up(self) -> View:
        with self._stage["catch_up"].time():
            return self._follower.caught_up()


def _matches(
    draft: Draft,
    chosen: Sequence[Candidate],
    others: Sequence[Shelved | Draft],
    *,
    examine_all: bool = False,
) -> list[Match]:
    examined = defaultdict(list)
    for place, candidate in enumerate(chosen):
        if examine_all or is_near(candidate.verdict):
            examined[candidate.own_wording].append(place)
    comparisons: dict[int, Comparison] = {}
    for own, places in examined.items():
        pairs = [(others[n].profiles[chosen[n].wording], chosen[n].verdict) for n in places]
        comparisons |= zip(places, compare(draft.profiles[own], pairs), strict=True)
    return [
        Match(
            other.question,
            verdict,
            comparisons.get(place, UNRELATED),
            other.profiles.languages[theirs],
            (own, theirs),
            sibling_index,
        )
        for place, (other, (verdict, own, theirs, _, sibling_index)) in enumerate(
            zip(others, chosen, strict=True)
        )
    ]
