"""A language's words, from data/languages/<tag>.toml, compiled into the patterns that read them."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from operator import itemgetter
from typing import Any, NamedTuple

DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,9})(?:\.\d{1,4}|:\d\d|(?: \d)?/\d{1,2}| ?[½¼¾])?|[½¼¾]"


class Cue(NamedTuple):
    pattern: re.Pattern[str]
    values: tuple[str, ...]


class Choice:
    """Named patterns: their union, and which of them a matched text belongs to."""

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self._patterns = {name: re.compile(pattern) for name, pattern in patterns.items()}
        self.any = "|".join(f"(?:{pattern})" for pattern in patterns.values()) or "(?!)"

    def name(self, match: re.Match[str], group: str | int) -> str:
        start, end = match.span(group)
        found = ((name, each.match(match.string, start)) for name, each in self._patterns.items())
        return min(((name, abs(own.end() - end)) for name, own in found if own), key=itemgetter(1))[
            0
        ]


class Vocabulary:
    def __init__(self, data: Mapping[str, Any]) -> None:
        start, end = data["word_start"], data["word_end"]
        self.number_words: dict[str, float] = data["numbers"] | data["counting_numbers"]
        self.multipliers: dict[str, float] = data["multipliers"]
        self.fractions: dict[str, float] = data["fractions"]
        self.whole_amounts: dict[str, list[Any]] = data["amounts"] | data["periods"]
        self.whole_periods = frozenset(data["periods"])
        self.weak_numbers = frozenset(data["weak"]["numbers"])
        self.strong_units = frozenset(data["weak"]["unless_unit"])
        self.units, self.rates = Choice(data["units"]), Choice(data["rates"])
        self.bounds_before = Choice(data["bounds_before"])
        self.bounds_after = Choice(data["bounds_after"])
        self.people = Choice(data["people"])
        self.person = re.compile(f"{start}(?:{self.people.any}){end}")
        self.before_mention = re.compile(f"(?:{data['mentioned']['before']})$")
        self.after_mention = re.compile(data["mentioned"]["after"])
        self.options = {label: key for key, labels in data["options"].items() for label in labels}
        self.cues = {
            kind: [
                Cue(re.compile(pattern and f"{start}(?:{pattern}){end}"), tuple(values))
                for pattern, *values in cues
            ]
            for kind, cues in data["cues"].items()
        }

        self.number_part = re.compile(f"{DIGITS}|{_words(self.number_words | self.multipliers)}")
        unit, after, fraction = (
            f"(?:{self.units.any}){end}",
            self.bounds_after.any,
            _words(self.fractions),
        )
        gap, times = data["before_unit"], f" ?(?:{_words(self.multipliers)})"
        tens = _words(word for word, value in self.number_words.items() if 10 <= value < 100)

        def spelled(words: Iterable[str]) -> str:
            return f"(?:(?:{tens})[ -]?)?(?:{_words(words)})(?:{times})?"

        number = (
            f"(?:{DIGITS})(?!\\d)(?:{times}(?: ?\\d{{1,4}}{times})?)?(?:{end}|(?={unit}))"
            f"|{spelled(data['numbers'])}{end}|{spelled(data['counting_numbers'])}(?={gap}{unit})"
        )
        self.amount = re.compile(
            f"{start}(?:(?P<ignored>{data['ignored'].replace('(?x)', '(?x:')}))"
            f"|(?P<past>{data['period_before']})?(?(past)|(?P<before>{self.bounds_before.any})?)"
            f"(?:(?(past)(?!)|(?(before)(?!)|(?P<rate>{self.rates.any}){end}(?!{data['not_a_rate']})))"
            f"|(?P<low>{number})(?:{data['range']}(?P<high>{number}))?(?P<fraction>{fraction})?"
            f"(?P<middle>{after})?(?:{gap}(?P<unit>{unit})(?P<late_fraction>{fraction})?)?"
            f"|(?P<whole>{_words(self.whole_amounts)}){end}"
            f"|(?(past)(?P<bare>{unit})|(?!)))"
            f"(?P<after>{after})?(?P<during>{data['period_after']})?)"
        )


@cache
def vocabularies() -> dict[str, Vocabulary]:
    return {
        file.name.removesuffix(".toml"): Vocabulary(tomllib.loads(file.read_text("utf-8")))
        for file in files("askonce").joinpath("data/languages").iterdir()
        if file.name.endswith(".toml")
    }


def _words(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) or "(?!)"
