"""Polarity and qualifiers, from what the model's token head says of each token.

A token has a meaning, which should find its like in the other question, a salience, which says how
much it matters if it does not, and a share in the question's polarity.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

from askonce.cleaning import Reading
from askonce.judge.differences.difference import Difference, Kind, Side
from askonce.vectors import TOKEN_WIDTH, Floats, TokenFeatures

MEANING = slice(0, 64)
SALIENCE = 64
POLARITY = slice(65, TOKEN_WIDTH)

LEARNED = (Kind.POLARITY, Kind.QUALIFIER)
# Chosen on the held-out groups of training/differences.
LEAST_AGREEMENT = 0.3
MOST_GAP = 0.45

_WORD = re.compile(r"[\w'’-]+")
_MOST_WORDS = 4


class Nuance:
    __slots__ = ("_meanings", "_polarity", "_reading", "_salience", "_tokens")

    def __init__(self, reading: Reading, tokens: TokenFeatures) -> None:
        self._reading, self._tokens = reading, tokens
        features = tokens["features"].astype(np.float32)
        meanings, polarity = features[:, MEANING], features[:, POLARITY].sum(0)
        self._meanings: Floats = meanings / np.sqrt(np.square(meanings).sum(1))[:, None]
        self._polarity: Floats = polarity / np.sqrt(polarity @ polarity)
        self._salience: Floats = (1 + np.tanh(features[:, SALIENCE] / 2)) / 2

    def compared(self, other: "Nuance") -> tuple[float, float, Floats, Floats]:
        """How far the polarities agree, the gap in content, and each side's novelty by token."""
        cosines = self._meanings @ other._meanings.T
        own, theirs = 1 - cosines.max(1), 1 - cosines.max(0)
        squares = np.square(np.concatenate([own * self._salience, theirs * other._salience]))
        return (
            float(self._polarity @ other._polarity),
            float(squares @ squares) ** 0.25,
            own,
            theirs,
        )

    def differences(self, other: "Nuance") -> Iterator[Difference]:
        agreement, gap, own, theirs = self.compared(other)
        if agreement < LEAST_AGREEMENT:
            axis = self._polarity - other._polarity
            yield Difference(
                Kind.POLARITY,
                *_sides(self, self._along(axis) * own, other, other._along(-axis) * theirs),
            )
        if gap > MOST_GAP:
            yield Difference(
                Kind.QUALIFIER, *_sides(self, own * self._salience, other, theirs * other._salience)
            )

    def words(self, weights: Floats, least: float) -> Side:
        """The words of the heaviest tokens, in the order of the text."""
        focus, found = self._reading.focus, dict[tuple[int, int], None]()
        words = [word.span() for word in _WORD.finditer(focus)]
        starts = [start for start, _ in words]
        for token in np.argsort(-weights)[:_MOST_WORDS].tolist():
            start, end = self._tokens["start"][token], self._tokens["end"][token]
            word = words[bisect_right(starts, start) - 1] if words else (0, 0)
            if weights[token] >= least and word[0] <= start < end <= word[1]:
                found[word] = None
        places = [tuple(map(self._reading.from_focus, word)) for word in sorted(found)]
        return Side(
            " ".join(self._reading.text[start:end] for start, end in places),
            [span for place in places for span in self._reading.spans(*place)],
        )

    def _along(self, axis: Floats) -> Floats:
        pull: Floats = self._tokens["features"][:, POLARITY].astype(np.float32) @ axis
        return pull.clip(0)


def _sides(draft: Nuance, own: Floats, match: Nuance, theirs: Floats) -> tuple[Side, Side]:
    least = 0.5 * max(own.max(), theirs.max())
    return draft.words(own, least), match.words(theirs, least)
