from concurrent.futures import ThreadPoolExecutor

import pytest

from askonce.errors import Aborted, AlreadyExists, FailedPrecondition, InvalidArgument, NotFound
from askonce.v1.question_pb2 import Question
from tests.helpers import SLEEP, fill, find, ids

FULL = {
    "id": "milk'; DROP TABLE questions; --",
    "text": "  <b>Milk</b> 1½ 😴\n",
    "stem": "How often do you drink:",
    "language": "en-GB",
    "translations": [
        {
            "language": "ko",
            "text": "우유",
            "stem": "얼마나 자주?",
            "options": [{"code": "1", "label": "안 마심"}],
        }
    ],
    "options": [{"code": "1", "label": "Never"}, {"code": "-9", "label": "Yes, daily"}],
    "answer_type": "single_choice",
    "domain": "Diet",
    "instrument": "FFQ",
    "number": "Q3a",
    "metadata": {"wave": "2", "메모": "%_\\"},
}


def listed(client, **request):
    return [question.id for question in client.list_questions(bank="b", **request).questions]


def test_every_field_comes_back_as_typed(client):
    created = client.create_question(bank="b", question=FULL)
    assert client.get_question(bank="b", id=FULL["id"]) == created
    assert created.etag
    assert created.create_time == created.update_time
    output = {name: getattr(created, name) for name in ("etag", "create_time", "update_time")}
    assert created == Question(**FULL, **output, bank="b")


def test_ids_are_generated_and_unique_within_a_bank(client):
    first, second = (client.create_question(bank="b", question={"text": "Age?"}) for _ in "12")
    assert first.id != second.id
    client.create_question(bank="other", question={"id": first.id, "text": "Sex?"})
    with pytest.raises(AlreadyExists, match=first.id):
        client.create_question(bank="b", question={"id": first.id, "text": "Sex?"})


def test_what_is_missing_is_named(client):
    fill(client)
    with pytest.raises(NotFound, match="no question 'x'"):
        client.get_question(bank="b", id="x")
    with pytest.raises(NotFound, match="no bank named 'c'"):
        client.get_question(bank="c", id="x")


@pytest.mark.parametrize("clash", ["snore", "new"])
def test_a_batch_is_stored_whole_or_not_at_all(client, clash):
    fill(client)
    questions = [{"id": "new", "text": "Age?"}, {"id": clash, "text": "Sex?"}]
    with pytest.raises(AlreadyExists, match=clash):
        client.batch_create_questions(bank="b", questions=questions)
    assert listed(client) == list(SLEEP)


def test_keep_both_loses_nothing_and_repeats_nothing(client):
    questions = [{"id": "q", "text": text} for text in ("Age?", "Sex?", "Age?")]
    first, again = (
        client.batch_create_questions(bank="b", questions=questions, keep_both=True) for _ in "12"
    )
    assert (first.created_count, again.created_count) == (2, 0)
    assert first.questions == again.questions
    assert [q.text for q in first.questions] == ["Age?", "Sex?", "Age?"]
    assert listed(client) == ["q", first.questions[1].id]


def test_pages_keep_their_order_through_writes(client):
    fill(client, {f"q{n}": "Age?" for n in range(12, 0, -1)})
    first = client.list_questions(bank="b", page_size=5)
    client.delete_question(bank="b", id="q12")
    client.update_question(bank="b", question={"id": "q11", "text": "Sex?"})
    rest = client.list_questions(bank="b", page_size=7, page_token=first.next_page_token)
    assert [q.id for q in (*first.questions, *rest.questions)] == [
        f"q{n}" for n in range(12, 0, -1)
    ]
    assert not rest.next_page_token


@pytest.mark.parametrize(
    ("filter", "expected"),
    [
        ({"domains": ["Physical activity"]}, {"walk"}),
        ({"domains": ["diet", "physical_activity"]}, {"walk", FULL["id"]}),
        ({"languages": ["ko-KR"]}, {"korean", FULL["id"]}),
        ({"languages": ["ko"], "instruments": ["FFQ"]}, {FULL["id"]}),
        ({"answer_types": ["number"]}, set()),
    ],
)
def test_lists_and_searches_filter_alike(client, filter, expected):
    client.create_question(bank="b", question=FULL)
    fill(client, {"walk": "Do you walk?"}, domain="physical-activity")
    fill(client, {"korean": "코를 고십니까?"})
    assert set(listed(client, filter=filter)) == expected
    assert set(ids(find(client, "Age?", filter=filter))) == expected


def test_an_update_changes_what_it_names(client):
    old = client.create_question(bank="b", question=FULL)
    new = client.update_question(bank="b", question={"id": old.id, "text": "Tea"})
    assert (new.text, new.stem, new.create_time) == ("Tea", old.stem, old.create_time)
    assert new.etag != old.etag
    mask = {"paths": ["stem", "translations"]}
    cleared = client.update_question(bank="b", question={"id": old.id}, update_mask=mask)
    assert (cleared.text, cleared.stem, list(cleared.translations)) == ("Tea", "", [])
    assert find(client, "Tea").matches[0].similarity == 1
    with pytest.raises(InvalidArgument, match="text is empty"):
        client.update_question(bank="b", question={"id": old.id}, update_mask={"paths": ["text"]})


def test_a_stale_etag_changes_nothing(client):
    old = fill(client)[0]
    new = client.update_question(
        bank="b", question={"id": old.id, "text": "Age?", "etag": old.etag}
    )
    with pytest.raises(Aborted):
        client.update_question(bank="b", question={"id": old.id, "text": "Sex?", "etag": old.etag})
    with pytest.raises(Aborted):
        client.delete_question(bank="b", id=old.id, etag=old.etag)
    assert client.get_question(bank="b", id=old.id) == new


def test_concurrent_updates_of_different_fields_all_survive(client):
    fill(client)
    values = {"text": "Age?", "stem": "About you:", "number": "7", "instrument": "Census"}
    with ThreadPoolExecutor(4) as pool:
        updates = [{"id": "nap", field: value} for field, value in values.items()]
        list(pool.map(lambda update: client.update_question(bank="b", question=update), updates))
    stored = client.get_question(bank="b", id="nap")
    assert {field: getattr(stored, field) for field in values} == values


def test_a_retried_write_is_applied_once(client, replica, database_url):
    def twice(method, **request):
        first, second = (getattr(c, method)(**request, request_id=method) for c in (client, other))
        assert first == second
        return first

    other = replica(database_url)
    created = twice("create_question", bank="b", question={"text": "Age?"})
    assert twice(
        "create_question_unless_redundant", bank="b", question={"text": "Do you ski?"}
    ).created
    twice("batch_create_questions", bank="b", questions=[{"text": "Sex?"}])
    twice(
        "update_question",
        bank="b",
        question={"id": created.id, "text": "Job?", "etag": created.etag},
    )
    assert len(listed(client)) == 3
    twice("delete_question", bank="b", id=created.id)
    twice("delete_bank", bank="b", force=True)
    with pytest.raises(InvalidArgument, match="already used"):
        client.create_question(bank="b", question={"text": "Other?"}, request_id="create_question")


def test_a_retry_of_a_write_that_changed_nothing_undoes_nothing(client):
    fill(client)
    same = {"bank": "b", "question": {"id": "nap", "text": SLEEP["nap"]}, "request_id": "r"}
    client.update_question(**same)
    client.update_question(bank="b", question={"id": "nap", "text": "Age?"})
    assert client.update_question(**same).text == "Age?"


def test_banks_are_listed_and_deleted(client):
    fill(client)
    fill(client, {"one": "Age?"}, bank="a")
    first = client.list_banks(page_size=1)
    rest = client.list_banks(page_token=first.next_page_token)
    assert [(b.name, b.question_count) for b in (*first.banks, *rest.banks)] == [("a", 1), ("b", 3)]
    assert ids(find(client, "Age?"))
    with pytest.raises(FailedPrecondition, match="force"):
        client.delete_bank(bank="b")
    client.delete_bank(bank="b", force=True)
    fill(client, {"fresh": "Sex?"})
    assert ids(find(client, "Age?")) == ["fresh"]
