"""Lists what the current model cannot tell apart, to be checked before it serves as a negative.

links.txt has near topics of different families, and references.txt has real questions with their
nearest topics. The checked answers are kept in training/links and training/references.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from training.topics import Topic

_TOPIC_PAIRS = 1_800
_QUESTIONS = 4_400
_CANDIDATES = 4


def centres(topics: Sequence[Topic], embed: Callable[[list[str]], Tensor]) -> Tensor:
    """Each topic's direction, from its first three English wordings."""
    texts = [[w.text for w in topic.wordings if w.language == "en"][:3] for topic in topics]
    vectors = embed([text for group in texts for text in group])
    return normalize(torch.stack([part.mean(0) for part in vectors.split([*map(len, texts)])]))


def near_topics(
    topics: Sequence[Topic], directions: Tensor, graded: Tensor
) -> list[tuple[Topic, Topic]]:
    cosines = (directions @ directions.T).masked_fill(graded, -1).triu(1)
    best = cosines.flatten().topk(_TOPIC_PAIRS).indices.tolist()
    return [(topics[n // len(topics)], topics[n % len(topics)]) for n in best]


def near_questions(
    topics: Sequence[Topic], directions: Tensor, questions: Sequence[str], vectors: Tensor
) -> list[tuple[str, list[Topic]]]:
    cosines, nearest = (vectors @ directions.T).topk(_CANDIDATES)
    chosen = sorted(
        cosines[:, 0].topk(_QUESTIONS).indices.tolist(), key=lambda n: int(nearest[n, 0])
    )
    return [(questions[n], [topics[m] for m in nearest[n]]) for n in chosen]
