"""Work that takes more than one call."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from google.protobuf.message import Message
from tqdm import tqdm

from askonce import limits
from askonce.client import Methods
from askonce.messages import question_message
from askonce.question import Question
from askonce.v1 import question_service_pb2 as pb

Item = TypeVar("Item", bound=Message)
Value = TypeVar("Value")

_IMPORTED_AT_ONCE = 500


def create_all(client: Methods, bank: str, questions: Sequence[Question]) -> int:
    """Returns how many were new."""
    return sum(
        client.batch_create_questions(bank=bank, questions=batch, keep_both=True).created_count
        for batch in _batches(questions, question_message, _IMPORTED_AT_ONCE, " questions")
    )


def compare_all(
    client: Methods, pairs: Sequence[tuple[Question, Question]]
) -> Iterator[pb.CompareQuestionsResponse]:
    def request(pair: tuple[Question, Question]) -> pb.CompareQuestionsRequest:
        first, second = map(question_message, pair)
        return pb.CompareQuestionsRequest(first=first, second=second)

    for batch in _batches(pairs, request, limits.BATCH_PAIRS, " pairs"):
        yield from client.batch_compare_questions(requests=batch).responses


def bank_names(client: Methods) -> list[str]:
    """Enough of them to tell whether one search can take them all."""
    return [bank.name for bank in client.list_banks(page_size=limits.BANKS_SEARCHED + 1).banks]


def _batches(
    values: Sequence[Value], message: Callable[[Value], Item], most: int, unit: str
) -> Iterator[list[Item]]:
    """Within the limits on count and size, behind a progress bar where there is a terminal."""
    batch: list[Item] = []
    size = 0
    with tqdm(total=len(values), unit=unit, disable=None, leave=False) as progress:
        for item in map(message, values):
            batch.append(item)
            size += item.ByteSize()
            if len(batch) == most or size > limits.MESSAGE_BYTES // 2:
                yield batch
                progress.update(len(batch))
                batch, size = [], 0
        if batch:
            yield batch
