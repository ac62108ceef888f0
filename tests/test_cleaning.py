import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from askonce.cleaning import Reading
from askonce.text import language_of


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Q3a. Do you nap?", "Do you nap?"),
        ("12) Do you nap?", "Do you nap?"),
        ("① 낮잠을 주무십니까?", "낮잠을 주무십니까?"),
        ("문 4-1. 낮잠을 주무십니까?", "낮잠을 주무십니까?"),
        ("다음에 답해 주십시오. 3) 낮잠", "다음에 답해 주십시오. 낮잠"),
        ("<p>Do you <b>snore</b>?&nbsp;{snore_note}</p>", "Do you snore?"),
        ('<span style="color: red">Age</span><br/>in years', "Age in years"),
        ("Do you sleep <6 or >9 hours <i>a night</i>?", "Do you sleep <6 or >9 hours a night?"),
        ("Does ${kid} snore?", "Does X snore?"),
        ("Does [child_name] snore?", "Does X snore?"),
        ("{Do you/Does SP} snore? [HAND CARD SLQ1]", "Do you snore?"),
        ("Do you snore? (If the respondent is unsure, ask a partner.)", "Do you snore?"),
        ("How is your hearing? Would you say\ufffd", "How is your hearing?"),
        ("How is [your/his/her] hearing?", "How is your hearing?"),
        (unicodedata.normalize("NFD", "운동을  하십니까?"), "운동을 하십니까?"),
    ],
)
def test_presentation_goes(typed, read):
    assert Reading(typed).text == read


@pytest.mark.parametrize(
    "text",
    [
        "5 or more drinks in one sitting?",
        "2주 동안 우울했습니까?",
        "1.5 litres a day or more?",
        "2-3 times a week",
        "1½ cups",
        "B12 level",
        "Is a<b and c>d?",
        "[In the last 12 months] did you eat less (or skip meals)?",
        "Q1.",
        "???",
    ],
)
def test_meaning_stays(text):
    assert Reading(text).text == text


@pytest.mark.parametrize("as_stem", [False, True])
def test_a_long_preamble_gives_way_to_the_question(as_stem):
    preamble = "This survey is run by the county for planning its services. " * 40
    reading = Reading("Do you swim?", preamble) if as_stem else Reading(preamble + "Do you swim?")
    assert reading.cut
    assert reading.focus.endswith("Do you swim?")
    assert len(reading.focus) < 100
    start = reading.focus.index("swim")
    ((field, first, last),) = reading.spans(*map(reading.from_focus, (start, start + 4)))
    assert (field, ("Do you swim?" if as_stem else preamble + "Do you swim?")[first:last]) == (
        "text",
        "swim",
    )


def test_a_question_before_long_instructions_survives():
    text = f"How often do you snore? {'Count each night once. ' * 40}Would you say never or often?"
    assert Reading(text).focus == "How often do you snore? Would you say never or often?"


pieces = st.sampled_from(
    ["<b>", "</b>", "&amp;", "${a}", "{x/y}", "1. ", " ", "\n", "?", "잠", "\u200b", "{", "a"]
)
noise = st.lists(pieces, max_size=8).map("".join)


@given(noise, noise, noise)
def test_a_span_leads_back_to_the_text_as_typed(stem, before, after):
    typed = f"{before.replace('{', '')} WORD {after}"
    reading = Reading(typed, stem)
    start = reading.text.index("WORD")
    ((field, first, last),) = reading.spans(start, start + 4)
    assert (field, typed[first:last]) == ("text", "WORD")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Height", "en"),
        ("Do you go to a café?", "en"),
        ("TV를 봅니까?", "ko"),
        ("Wie oft essen Sie Obst?", "und"),
        ("Fumez-vous ?", "und"),
        ("您吸烟吗？", "und"),
    ],
)
def test_language_is_told_from_the_text(text, language):
    assert language_of(text) == language
