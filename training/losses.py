"""What the student is asked to get right. All vectors here have unit length."""

import torch
from torch import Tensor
from torch.nn import functional

# A pair of at least this grade should score above this cosine; and how much that boundary counts.
_BOUNDARIES = ((2, 0.35, 0.4), (3, 0.66, 1.0), (4, 0.86, 0.25))
_SHARPNESS = 16.0
_TEMPERATURE = 0.06
_NO_TOPIC = 0.66


def imitation(vectors: Tensor, targets: Tensor, others: Tensor) -> Tensor:
    """Point where the teacher does, and rank the teacher's other texts as it does."""
    field = torch.cat([targets, others]).T / _TEMPERATURE
    ranking = functional.kl_div(
        (vectors @ field).log_softmax(1), (targets @ field).softmax(1), reduction="batchmean"
    )
    return 2 * (1 - (vectors * targets).sum(1)).mean() + 0.25 * ranking


def grading(vectors: Tensor, grades: Tensor) -> Tensor:
    """Ordinal regression on every pair, with the same cut-offs for all topics and languages."""
    pairs = torch.ones_like(grades, dtype=torch.bool).triu(1)
    cosines, grades = (vectors @ vectors.T)[pairs], grades[pairs]
    # Each grade counts alike, though most pairs of a batch are unrelated.
    counts = grades.bincount()
    shares = 2 / counts[grades] / counts.count_nonzero()
    loss = torch.zeros(())
    for grade, cosine, weight in _BOUNDARIES:
        loss = loss + weight * functional.binary_cross_entropy_with_logits(
            _SHARPNESS * (cosines - cosine), (grades >= grade).float(), shares, reduction="sum"
        )
    return loss


def identification(vectors: Tensor, centres: Tensor, own: Tensor, grades: Tensor) -> Tensor:
    """Pick out one's own topic among all topics, and then its family among the rest.

    These are the hard negatives that no batch could hold. `grades` is [texts, topics].
    """
    logits = vectors @ centres.T / _TEMPERATURE
    own_logit = logits.gather(1, own[:, None])
    others = logits.masked_fill(grades >= 3, -torch.inf)
    rivals = functional.pad(
        torch.cat([own_logit, others], 1), (0, 1), value=_NO_TOPIC / _TEMPERATURE
    )
    kin = grades == 2
    family = -(others / 2).log_softmax(1).masked_fill(~kin, 0).sum(1) / kin.sum(1).clamp(min=1)
    return (rivals.logsumexp(1) - own_logit[:, 0] + 0.35 * family).mean()


def straying(vectors: Tensor, centres: Tensor) -> Tensor:
    """Stay clear of every topic."""
    logits = (vectors @ centres.T - _NO_TOPIC) / _TEMPERATURE
    return functional.softplus(logits.logsumexp(1)).mean()
