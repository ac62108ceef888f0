"""The loss of the token head, which tells polarity and qualifiers. The judge applies it."""

from collections.abc import Sequence
from itertools import combinations

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from askonce.judge.differences.nuance import MEANING, POLARITY, SALIENCE
from training.samples import Sample
from training.topics import UNKNOWN_FORM


def nuance(tokens: Sequence[Tensor], sample: Sample, grades: Tensor) -> Tensor:
    """Forms of a topic differ as their tags say, and sibling topics differ in a content word."""
    rows = []
    for (a, (topic, first)), (b, (other, second)) in combinations(enumerate(sample), 2):
        if UNKNOWN_FORM in (first.form, second.form) or first.text == second.text:
            continue
        if topic == other:
            reversed_ = "polarity" in first.differences ^ second.differences
            tags = first.differences | second.differences
            rows.append((a, b, 1, reversed_, first.form != second.form and "qualifier" in tags))
        elif grades[a, b] == 2 and (a + b) % 8 == 0:
            rows.append((a, b, 0, False, True))
    if not rows:
        return torch.zeros(())
    firsts, seconds, same_topic, reversed_pairs, qualified = torch.tensor(rows).T

    directions = functional.normalize(torch.stack([text[:, POLARITY].mean(0) for text in tokens]))
    agreement = (directions[firsts] * directions[seconds]).sum(1)

    padded = pad_sequence(list(tokens), batch_first=True)
    present = pad_sequence([torch.ones(len(text)) for text in tokens], batch_first=True)
    meanings = functional.normalize(padded[..., MEANING], dim=2)
    salience = padded[..., SALIENCE].sigmoid() * present
    cosines = meanings[firsts] @ meanings[seconds].mT
    cosines = cosines - 2 * (1 - present[firsts, :, None] * present[seconds, None])
    gaps = torch.cat(
        [salience[firsts] * (1 - cosines.amax(2)), salience[seconds] * (1 - cosines.amax(1))], 1
    )

    logistic = functional.binary_cross_entropy_with_logits
    return logistic(6 * (0.3 - agreement), reversed_pairs.float(), same_topic.float()) + logistic(
        14 * (gaps.norm(4, dim=1) - 0.45), qualified.float()
    )
