"""A trained student as an adapter, with one linear head made of three."""

import random
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import normalize

from askonce.encoder.source import ADAPTER_FILE
from training.corpora import Parallel
from training.grade import Material
from training.student import Student

DIMENSIONS = 512
# The grader is the sharpest judge. The imitator keeps what the teacher knows of other subjects,
# and the aligner the details that tell a translation from a sentence that is merely like it.
_SHARES = {"grader": 0.72, "imitator": 0.13, "aligner": 0.15}
_ALIGNED_DIRECTIONS = 256
_TRANSLATIONS = 2_500


@torch.no_grad()
def write_adapter(student: Student, material: Material, folder: Path) -> None:
    wordings = [random.choice(topic.wordings) for topic in material.topics]
    lessons = [*material.lessons.texts, *(Parallel(w.text, w.english) for w in wordings)]
    translated = random.sample(
        [each for each in lessons if each.text != each.english], _TRANSLATIONS
    )
    foreign = student.pooled([each.text for each in translated])
    english = student.pooled([each.english for each in translated])
    questions = student.pooled([wording.text for wording in wordings])
    pooled = torch.cat([questions, foreign[: len(questions)]])

    heads = {
        "grader": (student.grader.weight, student.grader.bias),
        "imitator": (student.imitator.weight, student.imitator.bias),
        "aligner": _aligner(pooled, foreign - english),
    }
    weights, biases = [], []
    for name, (weight, bias) in heads.items():
        scale = _SHARES[name] ** 0.5 / (questions @ weight.T + bias).norm(dim=1).mean()
        weights.append(scale * weight)
        biases.append(scale * bias)
    weight, bias = torch.cat(weights), torch.cat(biases)

    basis = torch.linalg.svd(normalize(pooled @ weight.T + bias), full_matrices=False).Vh[
        :DIMENSIONS
    ]
    # Vectors are normalised, so the scale is free: this one suits float16.
    basis = 0.03 * basis / (basis @ weight).std()
    folder.mkdir(parents=True, exist_ok=True)
    student.save_adapter(folder / ADAPTER_FILE, basis @ weight, basis @ bias)


def _aligner(pooled: Tensor, translation_errors: Tensor) -> tuple[Tensor, Tensor]:
    """The directions in which texts differ most, against how much their translations do."""
    noise = translation_errors.T @ translation_errors / len(translation_errors)
    sizes, axes = torch.linalg.eigh(noise + 0.5 * noise.diagonal().mean() * torch.eye(len(noise)))
    whitening = axes / sizes.sqrt()
    spreads, directions = torch.linalg.eigh(whitening.T @ torch.cov(pooled.T) @ whitening)
    weight = (whitening @ (directions / spreads**0.25)[:, -_ALIGNED_DIRECTIONS:]).T
    return weight, -weight @ pooled.mean(0)
