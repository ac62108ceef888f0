"""The analyses of SPURT (redundant or not) and of Harmony (a continuous label)."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from askonce.files.pairs import PairFile, PairLabels
from askonce.judge.fitting import FOLDS, folds_of
from askonce.judge.scores import Curve, Labels, Scores, calibration_error, verdict_figures
from askonce.question import domain_key
from askonce.v1.question_service_pb2 import CompareQuestionsResponse


@dataclass(frozen=True, slots=True)
class Truth:
    texts: Sequence[tuple[str, str]]
    values: Scores
    redundant: Labels | None
    domains: Sequence[str]
    languages: Sequence[str]
    groups: Sequence[str]

    @classmethod
    def of(cls, file: PairFile, labels: PairLabels) -> Self:
        pairs = file.pairs()
        by_script = (f"{first.languages()[0]}-{second.languages()[0]}" for first, second in pairs)
        return cls(
            [(first.readings()[0].text, second.readings()[0].text) for first, second in pairs],
            np.array(labels.values),
            None if labels.redundant is None else np.array(labels.redundant),
            [domain_key(first.domain) for first, _ in pairs],
            [given or own for given, own in zip(file.column("languages"), by_script, strict=True)],
            file.groups(),
        )

    def slices(self) -> Iterator[tuple[str, Labels]]:
        yield "all", np.ones(len(self.texts), bool)
        for column in (self.domains, self.languages):
            if len(names := set(column)) > 1:
                yield from ((name, np.array(column) == name) for name in sorted(names - {""}))


class Run(NamedTuple):
    """One model's answers."""

    model: str
    similarities: Scores
    verdicts: Labels | None = None
    probabilities: Scores | None = None

    @classmethod
    def of(cls, responses: Sequence[CompareQuestionsResponse]) -> Self:
        matches, model = [response.match for response in responses], responses[0].model
        probabilities = np.array([match.probability for match in matches])
        return cls(
            model.name,
            np.array([match.similarity for match in matches]),
            np.array([match.redundant for match in matches]),
            probabilities if model.HasField("calibration_version") else None,
        )


class Row(NamedTuple):
    model: str
    slice: str
    pairs: int
    figures: dict[str, float]


def bag_of_words(truth: Truth) -> Run:
    """The cosine of word counts. It has no threshold, so it is given its best on these pairs."""

    def cosine(texts: tuple[str, str]) -> float:
        first, second = (Counter(re.findall(r"\w+", text.casefold())) for text in texts)
        shared = sum(count * second[word] for word, count in first.items())
        return shared and shared / math.hypot(*first.values()) / math.hypot(*second.values())

    scores = np.array(list(map(cosine, truth.texts)), float)
    if truth.redundant is None:
        return Run("bag of words", scores)
    return Run("bag of words", scores, scores >= Curve.of(scores, truth.redundant).best_cutoff)


def analyse(truth: Truth, runs: Sequence[Run]) -> list[Row]:
    """A row for each slice and model. Figures that a slice does not define are left out."""
    table = []
    for name, rows in truth.slices():
        for run in runs:
            figures = _classification(truth, run, rows) | _regression(truth, run, rows)
            defined = {figure: value for figure, value in figures.items() if math.isfinite(value)}
            table.append(Row(run.model, name, int(rows.sum()), defined))
    return table


def worst_errors(truth: Truth, run: Run, count: int) -> list[int]:
    """The places of the most confident false alarms, then of the most confident misses."""
    if truth.redundant is None or run.verdicts is None:
        errors = np.abs(_held_out_fit(run.similarities, truth.values, truth.groups) - truth.values)
        return list(np.argsort(-errors)[: 2 * count])
    order = np.argsort(-run.similarities)
    wrong = order[(run.verdicts != truth.redundant)[order]]
    return [*wrong[run.verdicts[wrong]][:count], *wrong[~run.verdicts[wrong]][::-1][:count]]


def _classification(truth: Truth, run: Run, rows: Labels) -> dict[str, float]:
    if truth.redundant is None or run.verdicts is None:
        return {}
    labels = truth.redundant[rows]
    figures = verdict_figures(run.verdicts[rows], labels)
    if labels.any() and not labels.all():
        curve = Curve.of(run.similarities[rows], labels)
        figures |= {"roc_auc": curve.roc_auc, "pr_auc": curve.pr_auc}
        figures |= {"best_cutoff": curve.best_cutoff, "best_f1": float(curve.f1.max())}
    if run.probabilities is not None:
        figures["ece"] = calibration_error(run.probabilities[rows], labels)
    return figures


def _regression(truth: Truth, run: Run, rows: Labels) -> dict[str, float]:
    scores, values = run.similarities[rows], truth.values[rows]
    if len(set(values)) <= 2 or scores.std() == 0:
        return {}
    fitted = _held_out_fit(scores, values, list(np.array(truth.groups)[rows]))
    return {
        "pearson_r": float(np.corrcoef(scores, values)[0, 1]),
        "mae": float(np.abs(fitted - values).mean()),
    }


def _held_out_fit(scores: Scores, values: Scores, groups: Sequence[str]) -> Scores:
    """Each value as a straight line predicts it, fitted without that value's group."""
    design, folds = np.column_stack([scores, np.ones(len(scores))]), folds_of(groups)
    fitted = np.full(len(scores), np.nan)
    for fold in range(FOLDS if folds.any() else 0):
        unseen = folds == fold
        fitted[unseen] = design[unseen] @ np.linalg.lstsq(design[~unseen], values[~unseen])[0]
    return fitted
