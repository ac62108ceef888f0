"""How similar the nearest of many questions is to a draft that has nothing to do with them."""

import math
from typing import NamedTuple

# The line is fitted up to 10,000 questions, and not trusted for more than ten times that.
_MOST_QUESTIONS = 100_000


class Chance(NamedTuple):
    intercept: float
    slope: float

    def among(self, questions: int) -> float:
        """The similarity that one such draft in a hundred reaches."""
        size = min(max(questions, 1), _MOST_QUESTIONS)
        return round(self.intercept + self.slope * math.log(size), 3)
