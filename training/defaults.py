"""Fits what comes with an adapter, on the int8 path: calibration, chance level and domains."""

import random
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from askonce.app import App, open_scratch_app
from askonce.encoder.queue import Lane
from askonce.judge.chance import Chance
from askonce.judge.defaults import CALIBRATION_FILE, DOMAINS_FILE, Defaults, DomainClassifier
from askonce.question import LabelledPair, Question
from askonce.settings import Settings
from askonce.vectors import Floats
from training.corpora import real_bank
from training.pairs import graded_pairs
from training.topics import CALIBRATION, read_topics

_WORDINGS_A_TOPIC = 2
_RIDGE = 1.0
_ABSENT = Path(__file__).parent / "checks/absent-development.txt"


def write_defaults(folder: Path, data: Path) -> None:
    (folder / CALIBRATION_FILE).unlink(missing_ok=True)
    # Users bring both: the commonest topics, which training knows, and others that it does not.
    outlines = read_topics(CALIBRATION), [topic for topic in read_topics() if topic.held_out]
    pairs = [
        LabelledPair(Question(p.text_1, domain=p.domain), Question(p.text_2), p.score >= 3, p.group)
        for outline in outlines
        for p in graded_pairs(outline)
    ]
    with open_scratch_app(Settings(model=str(folder))) as app:
        _domain_classifier(app).write(folder / DOMAINS_FILE)
        calibration = app.calibrator.fit(pairs, None, "model-labelled pairs; comes with the model")
        Defaults.write_calibration(
            folder, app.model.manifest.fingerprint, calibration, _chance(app, data)
        )


def vectors_of(app: App, texts: Sequence[str]) -> Floats:
    drafts = app.matcher.read(list(map(Question, texts)), Lane.BULK)
    return np.concatenate([draft.embedding.vectors for draft in drafts])


def _chance(app: App, data: Path) -> Chance:
    """A line in the logarithm of a bank's size, through a real bank and its hundredths."""
    drafts = _ABSENT.read_text(encoding="utf-8").splitlines()
    scores = vectors_of(app, drafts) @ vectors_of(app, real_bank(data)).T
    sizes = (scores.shape[1] // 100, scores.shape[1])
    levels = [np.quantile(scores.reshape(len(drafts), -1, size).max(2), 0.99) for size in sizes]
    slope, intercept = np.polyfit(np.log(sizes), levels, 1).tolist()
    return Chance(intercept, slope)


def _domain_classifier(app: App) -> DomainClassifier:
    """Least squares on one-hot domains, each domain counting alike."""
    chance = random.Random(0)
    questions = [
        Question(wording.text, domain=topic.calibrated_domain)
        for topic in read_topics()
        for wording in chance.sample(topic.wordings, _WORDINGS_A_TOPIC)
    ]
    vectors = vectors_of(app, [question.text for question in questions])
    domains = sorted({question.domain for question in questions})
    targets = np.array([[question.domain == d for d in domains] for question in questions], float)
    design = np.column_stack([vectors, np.ones(len(vectors))])
    weighted = design.T * (targets @ (targets.sum(0).mean() / targets.sum(0)))
    solution = np.linalg.solve(
        weighted @ design + _RIDGE * np.eye(len(weighted)), weighted @ targets
    )
    solution = solution.astype(np.float32)
    return DomainClassifier(domains, solution[:-1].T.copy(), solution[-1])


if __name__ == "__main__":
    write_defaults(*map(Path, sys.argv[1:]))
