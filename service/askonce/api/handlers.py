"""A handler for each method of QuestionService, named as it is but in snake case."""

from google.protobuf.empty_pb2 import Empty

from askonce import limits
from askonce.api import decode, encode
from askonce.api.paging import page
from askonce.app import App
from askonce.encoder.queue import Lane
from askonce.errors import InvalidArgument
from askonce.judge.calibration import CalibrationVersion
from askonce.judge.fitting import require_signal
from askonce.question import Bank
from askonce.usecases.matching import Answer
from askonce.v1 import judgement_pb2, question_pb2
from askonce.v1 import question_service_pb2 as pb

_AFTER_ALL_VERSIONS = 2**31 - 1


class Handlers:
    def __init__(self, app: App) -> None:
        self._app = app

    def find_redundant(self, request: pb.FindRedundantRequest) -> pb.FindRedundantResponse:
        (answer,) = self._app.matcher.find([decode.search(request)], Lane.LIVE)
        return self._found(answer)

    def batch_find_redundant(
        self, request: pb.BatchFindRedundantRequest
    ) -> pb.BatchFindRedundantResponse:
        drafts = range(sum(1 + len(each.siblings) for each in request.requests))
        limits.check_count("requests, with their siblings,", drafts, limits.BATCH_QUESTIONS)
        searches = [decode.search(r, f"requests[{n}].") for n, r in enumerate(request.requests)]
        answers = self._app.matcher.find(searches, Lane.BULK)
        return pb.BatchFindRedundantResponse(responses=map(self._found, answers))

    def compare_questions(self, request: pb.CompareQuestionsRequest) -> pb.CompareQuestionsResponse:
        (answer,) = self._app.matcher.compare([decode.pair(request)], Lane.LIVE)
        return self._compared(answer)

    def batch_compare_questions(
        self, request: pb.BatchCompareQuestionsRequest
    ) -> pb.BatchCompareQuestionsResponse:
        limits.check_count("requests", request.requests, limits.BATCH_PAIRS)
        pairs = [decode.pair(each, f"requests[{n}].") for n, each in enumerate(request.requests)]
        answers = self._app.matcher.compare(pairs, Lane.BULK)
        return pb.BatchCompareQuestionsResponse(responses=map(self._compared, answers))

    def create_question_unless_redundant(
        self, request: pb.CreateQuestionUnlessRedundantRequest
    ) -> pb.CreateQuestionUnlessRedundantResponse:
        result = self._app.questions.create_unless_redundant(
            decode.bank(request.bank),
            decode.question("question", request.question),
            decode.banks(request.banks),
            decode.request_of(request),
        )
        if isinstance(result, Answer):
            return pb.CreateQuestionUnlessRedundantResponse(
                matches=map(encode.match, result.matches), more_redundant=result.more_redundant
            )
        return pb.CreateQuestionUnlessRedundantResponse(
            created=True, question=encode.question(result)
        )

    def create_question(self, request: pb.CreateQuestionRequest) -> question_pb2.Question:
        bank, question = decode.bank(request.bank), decode.question("question", request.question)
        (stored,), _ = self._app.questions.create(
            bank, [question], decode.request_of(request), Lane.LIVE
        )
        return question_pb2.Question(**encode.question(stored))

    def batch_create_questions(
        self, request: pb.BatchCreateQuestionsRequest
    ) -> pb.BatchCreateQuestionsResponse:
        if not request.questions:
            raise InvalidArgument("questions is empty", "EMPTY")
        stored, created = self._app.questions.create(
            decode.bank(request.bank),
            decode.questions("questions", request.questions, limits.BATCH_QUESTIONS),
            decode.request_of(request),
            Lane.BULK,
            keep_both=request.keep_both,
        )
        return pb.BatchCreateQuestionsResponse(
            questions=map(encode.question, stored), created_count=created
        )

    def get_question(self, request: pb.GetQuestionRequest) -> question_pb2.Question:
        bank, id = decode.bank(request.bank), limits.check_required("id", request.id)
        with self._app.store.read() as reader:
            return question_pb2.Question(**encode.question(reader.questions_by_id(bank, [id])[0]))

    def list_questions(self, request: pb.ListQuestionsRequest) -> pb.ListQuestionsResponse:
        bank, filter = decode.bank(request.bank), decode.filter(request.filter)
        with self._app.store.read() as reader:
            questions, token = page(
                request,
                0,
                lambda after, count: reader.questions(bank, filter, after, count),
                lambda stored: stored.first_revision,
            )
        return pb.ListQuestionsResponse(
            questions=map(encode.question, questions), next_page_token=token
        )

    def update_question(self, request: pb.UpdateQuestionRequest) -> question_pb2.Question:
        stored = self._app.questions.update(
            decode.bank(request.bank),
            limits.check_required("question.id", request.question.id),
            request.question.etag,
            decode.updated_values(request),
            decode.request_of(request),
        )
        return question_pb2.Question(**encode.question(stored))

    def delete_question(self, request: pb.DeleteQuestionRequest) -> Empty:
        bank, id = decode.bank(request.bank), limits.check_required("id", request.id)
        self._app.questions.delete(bank, id, request.etag, decode.request_of(request))
        return Empty()

    def list_banks(self, request: pb.ListBanksRequest) -> pb.ListBanksResponse:
        with self._app.store.read() as reader:
            banks, token = page(request, "", reader.banks, lambda bank: bank.name)
        return pb.ListBanksResponse(banks=map(Bank._asdict, banks), next_page_token=token)

    def delete_bank(self, request: pb.DeleteBankRequest) -> Empty:
        bank, once = decode.bank(request.bank), decode.request_of(request)
        self._app.store.write(lambda writer: writer.remove_bank(bank, force=request.force), once)
        return Empty()

    def list_thresholds(self, _request: pb.ListThresholdsRequest) -> pb.ListThresholdsResponse:
        judge = self._app.follower.caught_up().judge
        return pb.ListThresholdsResponse(
            thresholds=map(encode.threshold, judge.thresholds()),
            model=self._model(judge.calibration_version),
        )

    def set_threshold(self, request: pb.SetThresholdRequest) -> judgement_pb2.Threshold:
        threshold = decode.threshold(request.threshold)
        self._app.calibrator.set_threshold(threshold, decode.request_of(request))
        return judgement_pb2.Threshold(**encode.threshold(threshold))

    def delete_threshold(self, request: pb.DeleteThresholdRequest) -> Empty:
        scope = decode.threshold_scope(request.domain, request.languages)
        self._app.calibrator.delete_threshold(*scope, decode.request_of(request))
        return Empty()

    def calibrate(self, request: pb.CalibrateRequest) -> judgement_pb2.Calibration:
        calibrator, once = self._app.calibrator, decode.request_of(request)
        note = limits.check_string("note", request.note, limits.TEXT_LENGTH)
        fitted = calibrator.fit(decode.labelled_pairs(request), decode.precision(request), note)
        require_signal(fitted)
        if request.validate_only:
            return encode.calibration(CalibrationVersion(fitted))
        return encode.calibration(calibrator.store(fitted, once, activate=request.activate))

    def list_calibrations(self, request: pb.ListCalibrationsRequest) -> pb.ListCalibrationsResponse:
        versions, token = page(
            request, _AFTER_ALL_VERSIONS, self._app.calibrator.versions, lambda each: each.version
        )
        return pb.ListCalibrationsResponse(
            calibrations=map(encode.calibration, versions), next_page_token=token
        )

    def activate_calibration(self, request: pb.ActivateCalibrationRequest) -> Empty:
        once = decode.request_of(request)
        self._app.store.write(lambda writer: writer.activate_calibration(request.version), once)
        return Empty()

    def _found(self, answer: Answer) -> pb.FindRedundantResponse:
        return pb.FindRedundantResponse(
            matches=map(encode.match, answer.matches),
            more_redundant=answer.more_redundant,
            reading=encode.reading(answer),
            model=self._model(answer.calibration_version),
        )

    def _compared(self, answer: Answer) -> pb.CompareQuestionsResponse:
        return pb.CompareQuestionsResponse(
            match=encode.match(answer.matches[0]),
            reading=encode.reading(answer),
            model=self._model(answer.calibration_version),
        )

    def _model(self, calibration_version: int | None) -> judgement_pb2.Model:
        model = self._app.model
        return judgement_pb2.Model(
            name=model.source.name,
            fingerprint=model.manifest.fingerprint,
            calibration_version=calibration_version,
        )
