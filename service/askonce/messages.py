"""A question to and from its message, for servers and clients alike."""

from collections.abc import Iterable

from askonce.question import Option, Question, Translation
from askonce.v1 import question_pb2


def question_message(question: Question) -> question_pb2.Question:
    return question_pb2.Question(
        id=question.id,
        text=question.text,
        stem=question.stem,
        language=question.language,
        translations=[
            question_pb2.Translation(language=tag, text=text, stem=stem, options=_options(options))
            for tag, text, stem, options in question.translations
        ],
        options=_options(question.options),
        answer_type=question.answer_type,
        domain=question.domain,
        instrument=question.instrument,
        number=question.number,
        metadata=question.metadata,
    )


def _options(options: Iterable[Option]) -> list[question_pb2.Option]:
    return [question_pb2.Option(code=code, label=label) for code, label in options]


def question_from(message: question_pb2.Question) -> Question:
    return Question(
        text=message.text,
        id=message.id,
        stem=message.stem,
        language=message.language,
        translations=tuple(
            Translation(each.language, each.text, each.stem, _options_from(each.options))
            for each in message.translations
        ),
        options=_options_from(message.options),
        answer_type=message.answer_type,
        domain=message.domain,
        instrument=message.instrument,
        number=message.number,
        metadata=dict(message.metadata),
    )


def _options_from(messages: Iterable[question_pb2.Option]) -> tuple[Option, ...]:
    return tuple(Option(message.code, message.label) for message in messages)
