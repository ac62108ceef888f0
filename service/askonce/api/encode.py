"""Domain values to response messages."""

from askonce.judge.calibration import CalibrationVersion
from askonce.judge.differences.difference import Difference, Kind
from askonce.judge.threshold import Threshold
from askonce.messages import question_message
from askonce.question import Bank, Question, StoredQuestion
from askonce.usecases.matching import Answer, Match
from askonce.v1 import difference_pb2, judgement_pb2, question_pb2


def question(value: Question | StoredQuestion) -> question_pb2.Question:
    if isinstance(value, Question):
        return question_message(value)
    message = question_message(value.question)
    message.bank, message.etag = value.bank, value.etag
    message.create_time.FromDatetime(value.create_time)
    message.update_time.FromDatetime(value.update_time)
    return message


def bank(value: Bank) -> question_pb2.Bank:
    return question_pb2.Bank(**value._asdict())


def match(value: Match) -> judgement_pb2.Match:
    relation, differences, unread, notes = value.comparison
    own, theirs = (place - 1 if place else None for place in value.wordings)
    return judgement_pb2.Match(
        question=question(value.question),
        similarity=value.verdict.similarity,
        redundant=value.verdict.redundant,
        threshold=threshold(value.verdict.threshold),
        probability=value.verdict.probability,
        language=value.language,
        sibling_index=value.sibling_index,
        relation=f"RELATION_{relation.name}",
        differences=map(_difference, differences),
        unread=map(_kind, unread),
        notes=notes,
        draft_translation_index=own,
        translation_index=theirs,
    )


def _difference(value: Difference) -> difference_pb2.Difference:
    draft, match = (
        difference_pb2.Side(value=side.value, spans=[span._asdict() for span in side.spans])
        for side in (value.draft, value.match)
    )
    return difference_pb2.Difference(
        kind=_kind(value.kind),
        draft=draft,
        match=match,
        phrase=value.phrase,
        approximate=value.approximate,
        recode=value.recode,
    )


def _kind(value: Kind) -> str:
    return f"DIFFERENCE_KIND_{value.name}"


def reading(answer: Answer) -> judgement_pb2.Reading:
    return judgement_pb2.Reading(
        domain=answer.draft.domain,
        domain_inferred=answer.draft.domain_inferred,
        language=answer.draft.profiles.languages[0],
        text_cut=answer.text_cut,
    )


def threshold(value: Threshold) -> judgement_pb2.Threshold:
    return judgement_pb2.Threshold(
        value=value.value,
        domain=value.domain,
        languages=value.languages,
        source=f"THRESHOLD_SOURCE_{value.source.name}",
    )


def calibration(value: CalibrationVersion) -> judgement_pb2.Calibration:
    fitted = value.calibration
    return judgement_pb2.Calibration(
        version=value.version,
        active=value.active,
        create_time=value.create_time,
        note=fitted.note,
        cutoff=fitted.cutoff,
        thresholds=map(threshold, fitted.thresholds()),
        figures=[
            judgement_pb2.Figures(
                slice=name,
                pairs=pairs,
                estimates={
                    figure: judgement_pb2.Estimate(**estimate._asdict())
                    for figure, estimate in estimates.items()
                },
            )
            for name, pairs, estimates in fitted.figures
        ],
    )
