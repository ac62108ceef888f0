"""How cleaning and the rules scale on awkward texts, up to the longest allowed.

python -m loadtests.long_texts
"""

import timeit

from askonce import limits
from askonce.cleaning import Reading
from askonce.cli.display import show_table
from askonce.judge.differences.rules import Facts, ruled_differences
from askonce.judge.differences.vocabulary import vocabularies

# Each is repeated to fill the text: openings that never close, and words that start a pattern.
_UNITS = (
    *(
        "a",
        "1",
        " ",
        "<",
        "<b ",
        "<b>",
        "<style>",
        "{",
        "${",
        "[a_",
        "(you/",
        "&a",
        "_",
        "1.",
        "1,",
        ". ",
    ),
    *("past 1 ", "at least ", "since ", "how ", "you child ", "twenty-", "do you ", "what "),
    *("가", "지난 ", "시간은 ", "댁에 ", "나는 아이 ", "한 ", "적이 ", "1만", "\u1100\u1161"),
)


def seconds(text: str) -> float:
    def read() -> None:
        for words in vocabularies().values():
            facts = Facts(Reading(text), words)
            list(ruled_differences(facts, facts))

    return min(timeit.repeat(read, number=1, repeat=3))


def main() -> None:
    lengths = (limits.TEXT_LENGTH // 10, limits.TEXT_LENGTH)
    times = {u: [seconds((u * n)[: n - 1] + "x") for n in lengths] for u in _UNITS}
    worst = [
        max(times, key=lambda u: times[u][1]),
        max(times, key=lambda u: times[u][1] / times[u][0]),
    ]
    rows = [
        [name, repr(unit), *(f"{1000 * each:.1f}" for each in times[unit])]
        for name, unit in zip(("slowest", "steepest"), worst, strict=True)
    ]
    show_table([["", "Repeated", *(f"ms at {length:,}" for length in lengths)], *rows])


if __name__ == "__main__":
    main()
