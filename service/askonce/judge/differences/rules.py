"""Recall period, quantity, subject and measure: read from one text, and compared between two."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from askonce.cleaning import Reading
from askonce.judge.differences.amounts import Amount, Rate, read_amounts
from askonce.judge.differences.difference import Difference, Kind, Side
from askonce.judge.differences.vocabulary import Cue, Vocabulary

RULED = (Kind.RECALL_PERIOD, Kind.QUANTITY, Kind.SUBJECT, Kind.MEASURE)

_NEARLY = 1.1
_EVENT = "an event"
_REACH = 140
# Real questions have a handful. Pairing off thousands would take quadratic time.
_MOST_AMOUNTS = 16


class Signal(NamedTuple):
    """A cue that was found, with all that it can mean. The first meaning is the likeliest."""

    start: int
    end: int
    values: tuple[str, ...]

    def __str__(self) -> str:
        return self.values[0]


_SELF = Signal(0, 0, ("self",))


class Facts:
    __slots__ = (
        "_reading",
        "_words",
        "measure",
        "mentioned",
        "named_period",
        "periods",
        "quantities",
        "rates",
        "subjects",
    )

    def __init__(self, reading: Reading, words: Vocabulary) -> None:
        self._reading, self._words = reading, words
        # "İ" alone grows when it is lowered, which would shift every span after it.
        text = reading.text.replace("İ", "i").lower().replace("’", "'")
        periods, quantities, self.rates = read_amounts(text, words)
        self.periods, self.quantities = periods[:_MOST_AMOUNTS], quantities[:_MOST_AMOUNTS]
        if self.rates:  # "Once a day" is "daily".
            self.quantities = [
                a for a in self.quantities if not (a.unit == "time" and _any_at_all(a))
            ]
        self.named_period = None if periods else _first(words.cues[Kind.RECALL_PERIOD], text)
        self.measure = _first(words.cues[Kind.MEASURE], text)

        self.mentioned: set[str] = set()
        self.subjects: dict[str, Signal] = {}
        for person in islice(words.person.finditer(text), _MOST_AMOUNTS):
            name, (start, end) = words.people.name(person, 0), person.span()
            self.mentioned.add(name)
            before = words.before_mention.search(text, max(0, start - _REACH), start)
            if not (before or words.after_mention.match(text, end)):
                self.subjects.setdefault(name, Signal(start, end, (name,)))

    def side(self, parts: Sequence[Amount | Rate | Signal], joint: str = ", ") -> Side:
        spans = [span for part in parts for span in self._reading.spans(part.start, part.end)]
        return Side(joint.join(dict.fromkeys(map(str, parts))), spans)

    def period(self) -> Side:
        if not self.named_period:
            return self.side(self.periods)
        side = self.side([self.named_period])
        return side._replace(value=self._quoted_period()) if side.value == _EVENT else side

    def names_another_event(self, other: "Facts") -> bool:
        """Two events, such as "since your last visit", can be told apart in one language only."""
        if self._words is not other._words or {str(self.named_period), str(other.named_period)} != {
            _EVENT
        }:
            return False
        own, theirs = (set(each._quoted_period().lower().split()) for each in (self, other))
        return own != theirs

    def _quoted_period(self) -> str:
        start, end, _ = self.named_period or (0, 0, ())
        return self._reading.text[start:end]


def ruled_differences(draft: Facts, match: Facts) -> Iterator[Difference]:
    other_measure = _exclusive(draft.measure, match.measure)
    if _periods_differ(draft, match):
        single = len(draft.periods) == len(match.periods) == 1
        nearly = single and draft.periods[0].ratio(match.periods[0]) <= _NEARLY
        yield Difference(Kind.RECALL_PERIOD, draft.period(), match.period(), approximate=nearly)
    if _quantities_differ(draft, match, other_measure):
        sides = (each.side([*each.quantities, *each.rates], " ") for each in (draft, match))
        yield Difference(Kind.QUANTITY, next(sides), next(sides))
    if draft.subjects.keys() - match.mentioned or match.subjects.keys() - draft.mentioned:
        sides = (each.side([*each.subjects.values()] or [_SELF]) for each in (draft, match))
        yield Difference(Kind.SUBJECT, next(sides), next(sides))
    if other_measure:
        yield Difference(Kind.MEASURE, draft.side([draft.measure]), match.side([match.measure]))


def _periods_differ(draft: Facts, match: Facts) -> bool:
    if not (draft.named_period and match.named_period):
        return _unmatched(draft.periods, match.periods) or _unmatched(match.periods, draft.periods)
    for one, other in ((draft, match), (match, draft)):
        if str(one.measure) == "age at onset" and str(other.named_period) == "ever":
            return False
    return _exclusive(draft.named_period, match.named_period) or draft.names_another_event(match)


def _quantities_differ(draft: Facts, match: Facts, other_measure: bool) -> bool:
    own, theirs = ({rate.unit for rate in each.rates} for each in (draft, match))
    if own and theirs and own != theirs:
        return True
    if draft.quantities and match.quantities:
        return _unmatched(draft.quantities, match.quantities) or _unmatched(
            match.quantities, draft.quantities
        )
    if other_measure:  # "How many" against "5 or more" is one difference, not two.
        return False
    if one_sided := draft.quantities or match.quantities:
        return own != theirs or not all(map(_any_at_all, one_sided))
    # "Do you smoke daily?" sets a rate; "How much do you smoke a day?" only names a unit.
    return own != theirs and str(draft.measure) == "whether"


def _any_at_all(amount: Amount) -> bool:
    return (
        amount.high == 1
        and amount.bound in ("", "at least")
        and amount.unit in ("", "count", "time")
    )


def _exclusive(first: Signal, second: Signal) -> bool:
    return set(first.values).isdisjoint(second.values)


def _unmatched(amounts: Sequence[Amount], others: Sequence[Amount]) -> bool:
    return not all(any(map(amount.same, others)) for amount in amounts)


def _first(cues: Sequence[Cue], text: str) -> Signal:
    """A vocabulary's last cue is empty, and so always found."""
    return next(
        Signal(*found.span(), values) for pattern, values in cues if (found := pattern.search(text))
    )
