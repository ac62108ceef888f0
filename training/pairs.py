"""Graded pairs from an outline, shaped as SPURT's are: a seed against questions of each grade."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from training.topics import Topic, Wording, by_family

_PAIRS_A_GRADE = 4


class Pair(NamedTuple):
    text_1: str
    text_2: str
    score: int
    domain: str
    languages: str
    group: str


def graded_pairs(topics: Sequence[Topic]) -> Iterator[Pair]:
    """For each family, the base wordings of its first topic are the seeds.

    The four grades are equally common, as are the four orders of English and Korean. Pairs of
    grade 1 stay within the domain.
    """
    chance = random.Random(0)
    for family, numbers in by_family(topics).items():
        first, *siblings = (topics[number] for number in numbers)
        base = [wording for wording in first.wordings if not wording.differences]
        strangers = [t for t in topics if t.domain == first.domain and t.family != family]
        by_grade = {
            4: base,
            3: [wording for wording in first.wordings if wording.differences],
            2: [wording for topic in siblings for wording in topic.wordings],
            1: [wording for topic in strangers for wording in topic.wordings],
        }
        for score, others in by_grade.items():
            for one, other in (("en", "en"), ("en", "ko"), ("ko", "en"), ("ko", "ko")):
                possible = [
                    (seed.text, wording.text)
                    for seed in _in(one, base)
                    for wording in _in(other, others)
                    if wording.english != seed.english
                ]
                for texts in chance.sample(possible, min(_PAIRS_A_GRADE, len(possible))):
                    yield Pair(*texts, score, first.calibrated_domain, f"{one}-{other}", family)


def _in(language: str, wordings: Sequence[Wording]) -> list[Wording]:
    return [wording for wording in wordings if wording.language == language]
