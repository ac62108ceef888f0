"""Response options: the same, the same but for codes or order, or another scale."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from askonce.cleaning import Reading
from askonce.judge.differences.difference import Difference, Kind, Side
from askonce.judge.differences.vocabulary import vocabularies
from askonce.question import Option

_MISSING = "missing"
_SHOWN = 6


class Scale:
    """The substantive options, each with what its label means; and those such as "Don't know"."""

    __slots__ = ("codes", "language", "meanings", "missing", "options", "universal")

    def __init__(self, options: Sequence[Option], language: str) -> None:
        labels = [_plain(option.label or option.code) for option in options]
        known = [_known(label) for label in labels]
        kept = [n for n, meaning in enumerate(known) if meaning != _MISSING]
        self.language = language
        self.options = [options[n] for n in kept]
        self.meanings = [known[n] or labels[n] for n in kept]
        self.codes = [option.code.strip() for option in self.options]
        self.missing = [
            option for option, meaning in zip(options, known, strict=True) if meaning == _MISSING
        ]
        # Whether the labels can be compared with those of any language.
        self.universal = all(known[n] or not any(map(str.isalpha, labels[n])) for n in kept)

    def side(self) -> Side:
        shown = (f"{code} {label}".strip() for code, label in self.options[:_SHOWN])
        return Side(", ".join(shown) + ", …" * (len(self.options) > _SHOWN))


class ScaleComparison(NamedTuple):
    difference: Difference | None = None
    # The labels are the same, and their codes run the other way.
    reversed: bool = False
    unread: bool = False
    notes: Sequence[str] = ()


_NO_OPTIONS = ScaleComparison()
_ONE_SIDED = ScaleComparison(notes=["only one of the two has response options"])


def compare_scales(draft: Scale, match: Scale) -> ScaleComparison:
    if not (draft.options and match.options):
        return _ONE_SIDED if draft.options or match.options else _NO_OPTIONS
    notes = []
    if [option.code for option in draft.missing] != [option.code for option in match.missing]:
        sides = (
            ", ".join(" ".join(o).strip() for o in s.missing) or "none" for s in (draft, match)
        )
        notes.append(f"non-response options: {' vs '.join(sides)}")

    coded = all(draft.codes) and all(match.codes)
    if draft.meanings == match.meanings and (draft.codes == match.codes or not coded):
        return ScaleComparison(notes=notes)
    if sorted(draft.meanings) != sorted(match.meanings):
        foreign = draft.language != match.language and not (draft.universal and match.universal)
        if (
            foreign
            and len(draft.options) == len(match.options)
            and (draft.codes == match.codes or not coded)
        ):
            return ScaleComparison(unread=True, notes=notes)
        return ScaleComparison(
            Difference(Kind.RESPONSE_SCALE, draft.side(), match.side()), notes=notes
        )

    recode = {}
    distinct = all(
        len(set(each)) == len(each) for each in (draft.meanings, draft.codes, match.codes)
    )
    if coded and distinct:
        code_of = dict(zip(match.meanings, match.codes, strict=True))
        recode = {
            code: code_of[meaning]
            for code, meaning in zip(draft.codes, draft.meanings, strict=True)
        }
    difference = Difference(Kind.RESPONSE_SCALE, draft.side(), match.side(), recode=recode)
    return ScaleComparison(difference, list(recode.values()) == draft.codes[::-1], notes=notes)


def _plain(label: str) -> str:
    return (
        re.sub(r"\s?([/-])\s?", r"\1", Reading(label).text.casefold().replace("’", "'").rstrip("."))
        if label.strip()
        else ""
    )


def _known(label: str) -> str | None:
    return next(
        (words.options[label] for words in vocabularies().values() if label in words.options), None
    )
