import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from askonce.errors import NotFound
from askonce.v1.judgement_pb2 import THRESHOLD_SOURCE_DEFAULT, THRESHOLD_SOURCE_SET
from tests.helpers import SLEEP, compare, fill, find, ids


@pytest.mark.parametrize(
    "draft", ["How many hours of sleep do you get each night?", "밤에 몇 시간 주무십니까?"]
)
def test_a_rewording_or_translation_is_found(client, draft):
    fill(client)
    found = find(client, draft)
    assert ids(found)[0] == "hours"
    assert [match.redundant for match in found.matches] == [True, False, False]
    similarities = [match.similarity for match in found.matches]
    assert similarities == sorted(similarities, reverse=True)


def test_another_topic_is_not_redundant(local):
    fill(local)
    assert not any(m.redundant for m in find(local, "Which bus do you take to work?").matches)


def test_composed_and_decomposed_hangul_are_the_same(local):
    text = "운동을 하십니까?"
    assert compare(local, text, unicodedata.normalize("NFD", text)).similarity == 1


def test_an_exact_copy_is_redundant_at_the_strictest_threshold(local):
    texts = {str(n): f"How often do you eat food number {n}?" for n in range(20)}
    fill(local, texts)
    local.set_threshold(threshold={"value": 1})
    for id, text in texts.items():
        assert [m.question.id for m in find(local, text).matches if m.redundant] == [id]


def test_a_row_is_read_with_its_stem(local):
    drink = {"stem": "How often do you drink:", "text": "Milk"}
    assert compare(local, drink, "How often do you drink milk?").redundant
    assert not compare(local, drink, {"stem": "Are you allergic to:", "text": "Milk"}).redundant


def test_a_question_matches_once_by_its_nearest_wording(local):
    translations = [{"text": "코를 고십니까?"}, {"language": "de", "text": "Schnarchen Sie?"}]
    fill(local, {"snore": "Do you snore?"}, translations=translations)
    (match,) = find(local, "코를 고십니까?").matches
    assert (match.question.text, match.language, match.similarity) == ("Do you snore?", "ko", 1)


def test_the_item_being_edited_is_left_out_of_its_own_bank_only(local):
    fill(local)
    fill(local, bank="c")
    found = find(local, SLEEP["snore"], banks=["c"], exclude_ids=["snore"], limit=1)
    assert [(m.question.bank, m.question.id) for m in found.matches] == [("c", "snore")]
    with pytest.raises(NotFound, match="'d'"):
        find(local, "Age?", banks=["c", "d"])


def test_unsaved_siblings_are_matched_and_not_stored(local):
    fill(local)
    found = find(
        local, "Do you own a dog?", siblings=[{"text": "Do you own a dog ?"}, {"text": "Age"}]
    )
    best = found.matches[0]
    assert (best.HasField("sibling_index"), best.sibling_index, best.redundant) == (True, 0, True)
    assert sum(match.HasField("sibling_index") for match in found.matches) == 2
    assert local.list_banks().banks[0].question_count == len(SLEEP)


def test_a_cut_list_says_so(local):
    fill(local, dict.fromkeys("abcd", "Do you smoke?") | SLEEP)
    assert find(local, "Do you smoke?", limit=3).more_redundant
    whole = find(local, "Do you smoke?", limit=4)
    assert (ids(whole), whole.more_redundant) == (list("abcd"), False)


def test_a_redundant_translation_is_not_crowded_out(local):
    fill(
        local, {str(n): "Do you snore?" + "?" * n for n in range(1, 12)} | {"ko": "이를 가십니까?"}
    )
    local.set_threshold(threshold={"value": 1})
    local.set_threshold(threshold={"value": 0, "languages": "ko-en"})
    assert ids(find(local, "Do you snore?", limit=1)) == ["ko"]


def test_the_domain_picks_the_threshold_and_filters_nothing(client):
    fill(client, domain="diet")
    client.set_threshold(threshold={"value": 0.123, "domain": "sleep"})
    best = find(client, SLEEP["snore"], domain="Sleep").matches[0]
    assert (best.question.id, best.threshold.value, best.threshold.domain) == (
        "snore",
        0.123,
        "sleep",
    )


def test_the_most_specific_threshold_applies(replica, database_url, labse):
    client = replica(database_url, labse)

    def applied():
        return compare(client, {"text": "Age?", "domain": "d"}, "나이?").threshold

    assert applied().source == THRESHOLD_SOURCE_DEFAULT
    scopes = [{}, {"languages": "en-ko"}, {"domain": "d"}, {"domain": "d", "languages": "ko-en"}]
    for place, scope in enumerate(scopes):
        client.set_threshold(threshold={"value": 0.9 - place / 10, **scope})
        assert (applied().value, applied().source) == (0.9 - place / 10, THRESHOLD_SOURCE_SET)
        assert client.list_thresholds().thresholds[0] == applied()
    for scope in scopes:
        client.delete_threshold(**scope)
    assert applied().source == THRESHOLD_SOURCE_DEFAULT
    with pytest.raises(NotFound):
        client.delete_threshold(domain="d")


def test_a_batch_and_a_comparison_agree_with_a_single_search(replica, sqlite_url):
    alone, batched = replica(sqlite_url), replica(sqlite_url)
    fill(alone)
    texts = [
        "Do you nap?",
        *(f"{'Think about your usual week. ' * n}Do you nap?" for n in range(8)),
    ]
    requests = [{"bank": "b", "question": {"text": text}} for text in texts]
    responses = batched.batch_find_redundant(requests=requests).responses
    for text, response in zip(texts, responses, strict=True):
        single = find(alone, text)
        assert ids(response) == ids(single)
        for ours, theirs in zip(response.matches, single.matches, strict=True):
            compared = compare(alone, text, ours.question.text)
            assert ours.redundant == theirs.redundant == compared.redundant
            assert ours.similarity == pytest.approx(compared.similarity, abs=2e-5)


def test_an_overlong_draft_is_reported(local):
    fill(local)
    assert find(local, "word " * 600).reading.text_cut
    assert not find(local, "word").reading.text_cut


def test_of_authors_saving_one_question_at_once_one_wins(replica, database_url):
    replicas = [replica(database_url) for _ in range(2)]

    def save(n):
        question = {"text": "Do you snore?" if n % 3 else "Do you snore"}
        return replicas[n % 2].create_question_unless_redundant(bank="b", question=question)

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(save, range(8)))
    (winner,) = (result.question for result in results if result.created)
    assert all(ids(result) == [winner.id] for result in results if not result.created)
    assert len(replicas[0].list_questions(bank="b").questions) == 1
