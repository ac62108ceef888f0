import json
import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics

from askonce.errors import InvalidArgument, NotFound
from askonce.judge.calibration import Calibration, CalibrationVersion
from askonce.judge.chance import Chance
from askonce.judge.fitting import Observation, calibrate, require_signal
from askonce.judge.judge import Judge
from askonce.judge.scores import Curve, calibration_error
from askonce.judge.threshold import Source, Threshold
from askonce.v1.judgement_pb2 import THRESHOLD_SOURCE_CALIBRATION
from tests.helpers import compare, fill, find

THINGS = ("tea", "milk", "wine", "soup", "juice", "coffee", "water", "beer", "cocoa", "cider")
PAIRS = [
    {"first": {"text": f"Do you drink {thing}?"}, "second": {"text": other}, "redundant": redundant}
    for thing in THINGS
    for other, redundant in (
        (f"Do you ever drink {thing}?", True),
        (f"I drink {thing}.", True),
        ("Do you own a car?", False),
        ("How tall are you?", False),
    )
]


def simulated(count, domain, boundary, seed=0):
    """Pairs whose true log-odds are 20 * (similarity - boundary)."""
    random = np.random.default_rng(seed)
    return [
        Observation(
            s, domain, "en-en", random.logistic() < 20 * (s - boundary), f"{domain}{n // 4}"
        )
        for n, s in enumerate(random.uniform(0.3, 1, count).tolist())
    ]


def boundary(calibration, domain):
    return -calibration.log_odds(0, domain, "en-en") / calibration.slope


def test_a_probability_means_the_same_in_domains_with_different_boundaries():
    fitted = calibrate(simulated(1500, "diet", 0.6) + simulated(1500, "sleep", 0.72, seed=1))
    assert boundary(fitted, "diet") == pytest.approx(0.6, abs=0.02)
    assert boundary(fitted, "sleep") == pytest.approx(0.72, abs=0.02)
    for figures in fitted.figures:
        assert figures.estimates["ece"].value < 0.04
        assert (
            figures.estimates["f1"].low
            < figures.estimates["f1"].value
            < figures.estimates["f1"].high
        )
    assert Calibration.from_json(json.loads(json.dumps(fitted.to_json()))) == fitted


def test_a_domain_with_few_labels_stays_near_the_global_fit():
    common = simulated(1000, "diet", 0.6)
    few, many = (calibrate(common + simulated(count, "odd", 0.8)) for count in (8, 400))
    assert boundary(few, "odd") < 0.7 < 0.76 < boundary(many, "odd")


def test_a_chosen_precision_holds_on_new_pairs():
    judge = Judge([], CalibrationVersion(calibrate(simulated(3000, "d", 0.6), precision=0.97)))
    fresh = simulated(3000, "d", 0.6, seed=1)
    flagged = [p.redundant for p in fresh if judge.verdict(p.similarity, "d", "en-en").redundant]
    assert np.mean(flagged) == pytest.approx(0.97, abs=0.015)


def test_labels_that_cannot_be_fitted_are_refused():
    pairs = simulated(200, "d", 0.6)
    with pytest.raises(InvalidArgument, match="needs 10 redundant"):
        calibrate(pairs[:12])
    with pytest.raises(InvalidArgument, match="reversed"):
        require_signal(calibrate([pair._replace(redundant=not pair.redundant) for pair in pairs]))
    with pytest.raises(InvalidArgument, match="no threshold reaches"):
        calibrate([*pairs, Observation(1.0, "d", "en-en", False, "x")], precision=1)


@given(st.floats(-1, 1), st.sampled_from(["diet", "other"]), st.sampled_from(["en-ko", "de-en"]))
def test_the_verdict_and_the_probability_agree(similarity, domain, languages):
    fitted = Calibration(20, -14, {"diet": 0.7}, {"en-ko": -0.4}, cutoff=0.4)
    verdict = Judge([], CalibrationVersion(fitted)).verdict(similarity, domain, languages)
    assume(not math.isclose(verdict.probability, 0.4, abs_tol=1e-3))
    assert verdict.redundant == (verdict.probability > 0.4)


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=2))
def test_areas_agree_with_scikit_learn_even_with_ties(rows):
    scores, labels = np.array([row[0] for row in rows], float), np.array([row[1] for row in rows])
    assume(0 < labels.sum() < len(labels))
    curve = Curve.of(scores, labels)
    assert curve.roc_auc == pytest.approx(metrics.roc_auc_score(labels, scores))
    assert curve.pr_auc == pytest.approx(metrics.average_precision_score(labels, scores))
    assert curve.f1.max() == pytest.approx(metrics.f1_score(labels, scores >= curve.best_cutoff))


def test_a_search_of_many_questions_must_beat_chance_unless_a_threshold_was_set():
    fitted = CalibrationVersion(Calibration(20, -12, {}, {}, cutoff=0.5))
    judge = Judge([Threshold(0.5, "diet", "", Source.SET)], fitted, Chance(0.4, 0.045))
    few, many = (judge.among(size).verdict(0.7, "sleep", "en-en") for size in (10, 10_000))
    assert (few.redundant, few.threshold.source) == (True, Source.CALIBRATION)
    assert (many.redundant, many.threshold.source) == (False, Source.BANK_SIZE)
    assert many.probability < 0.5 < few.probability
    assert judge.among(10_000).verdict(0.7, "diet", "en-en").redundant
    assert judge.among(10_000).lowest_threshold("diet") == 0.5


def test_calibration_error_weighs_bins_by_their_pairs():
    labels = np.array([True, True, False, False])
    assert calibration_error(np.array([1, 1, 1, 0.2]), labels) == pytest.approx(0.25 + 0.05)


def test_versions_reach_other_replicas_and_roll_back(client, replica, database_url):
    other = replica(database_url)
    fill(client)
    shipped = find(other, "Do you nap?")
    assert client.calibrate(pairs=PAIRS, validate_only=True).version == 0
    stored = client.calibrate(pairs=PAIRS, note="drinks", request_id="once")
    assert client.calibrate(pairs=PAIRS, note="drinks", request_id="once") == stored
    assert (stored.version, stored.active, stored.figures[0].pairs) == (1, False, len(PAIRS))
    assert find(other, "Do you nap?") == shipped

    client.activate_calibration(version=1)
    own = find(other, "Do you nap?")
    assert own.model.calibration_version == 1
    assert compare(other, "Do you nap?", "Age?").threshold in stored.thresholds
    with pytest.raises(NotFound):
        client.activate_calibration(version=7)
    assert [(c.version, c.active) for c in other.list_calibrations().calibrations] == [
        (1, True),
        (0, False),
    ]

    client.activate_calibration(version=0)
    assert find(other, "Do you nap?") == shipped


def test_a_model_with_no_calibration_invents_no_probability(replica, sqlite_url, labse):
    client = replica(sqlite_url, labse)
    fill(client)
    found = find(client, "Do you nap?")
    assert not found.model.HasField("calibration_version")
    assert not any(match.HasField("probability") for match in found.matches)
    client.calibrate(pairs=PAIRS, activate=True)
    match = compare(client, "Do you nap?", "Do you ever nap?")
    assert (match.probability > 0.5, match.threshold.source) == (True, THRESHOLD_SOURCE_CALIBRATION)


@pytest.mark.parametrize(
    ("text", "domain"),
    [
        ("How often do you eat noodles?", "diet"),
        ("일주일에 며칠이나 조깅을 하십니까?", "physical_activity"),
        ("Is there mould on your bathroom walls?", "living_environment"),
        ("밤에 자주 깨십니까?", "sleep"),
        ("I feel under pressure all the time.", "stress"),
        ("What is your date of birth?", "general"),
    ],
)
def test_a_draft_without_a_domain_gets_one(local, text, domain):
    response = local.compare_questions(first={"text": text}, second={"text": "Age?"})
    assert (response.reading.domain, response.reading.domain_inferred) == (domain, True)
    assert response.match.threshold.domain == domain
    assert 0 < response.match.probability < 1
