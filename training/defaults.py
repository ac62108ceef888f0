"""Fits what comes with an adapter, on the int8 path: its calibration and its domain classifier."""

import random
import sys
from pathlib import Path

import numpy as np

from askonce.app import App, open_scratch_app
from askonce.encoder.queue import Lane
from askonce.judge.defaults import CALIBRATION_FILE, DOMAINS_FILE, Defaults, DomainClassifier
from askonce.question import LabelledPair, Question
from askonce.settings import Settings
from training.pairs import graded_pairs
from training.topics import CALIBRATION, read_topics

_WORDINGS_A_TOPIC = 2
_RIDGE = 1.0


def write_defaults(folder: Path) -> None:
    (folder / CALIBRATION_FILE).unlink(missing_ok=True)
    pairs = [
        LabelledPair(Question(p.text_1, domain=p.domain), Question(p.text_2), p.score >= 3, p.group)
        for p in graded_pairs(read_topics(CALIBRATION))
    ]
    with open_scratch_app(Settings(model=str(folder))) as app:
        _domain_classifier(app).write(folder / DOMAINS_FILE)
        calibration = app.calibrator.fit(pairs, None, "model-labelled pairs; comes with the model")
        Defaults.write_calibration(folder, app.model.manifest.fingerprint, calibration)


def _domain_classifier(app: App) -> DomainClassifier:
    """Least squares on one-hot domains, each domain counting alike."""
    chance = random.Random(0)
    questions = [
        Question(wording.text, domain=topic.calibrated_domain)
        for topic in read_topics()
        for wording in chance.sample(topic.wordings, _WORDINGS_A_TOPIC)
    ]
    vectors = np.concatenate(
        [draft.embedding.vectors for draft in app.matcher.read(questions, Lane.BULK)]
    )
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
    write_defaults(Path(sys.argv[1]))
