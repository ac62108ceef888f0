"""A trained student as an adapter."""

import random
from pathlib import Path

import torch
from torch.nn.functional import normalize

from askonce.encoder.source import ADAPTER_FILE
from training.grade import Material
from training.student import Student

DIMENSIONS = 384
# The grader is the sharper judge; the imitator keeps what the topics never asked for, such as
# telling apart the sentences of other languages.
IMITATOR_SHARE = 0.2


@torch.no_grad()
def write_adapter(student: Student, material: Material, folder: Path) -> None:
    """Join the two heads, and keep the directions in which vectors vary most."""
    texts = [random.choice(topic.wordings).text for topic in material.topics]
    texts += [lesson.text for lesson in random.sample(material.lessons.texts, len(texts))]
    pooled = student.pooled(texts)
    heads = ((student.imitator, IMITATOR_SHARE), (student.grader, 1 - IMITATOR_SHARE))
    scaled = [(head, share**0.5 / head(pooled).norm(dim=1).mean()) for head, share in heads]
    weight = torch.cat([scale * head.weight for head, scale in scaled])
    bias = torch.cat([scale * head.bias for head, scale in scaled])
    basis = torch.linalg.svd(normalize(pooled @ weight.T + bias), full_matrices=False).Vh[
        :DIMENSIONS
    ]
    # Vectors are normalised, so the scale is free: this one suits float16.
    basis = 0.03 * basis / (basis @ weight).std()
    folder.mkdir(parents=True, exist_ok=True)
    student.save_adapter(folder / ADAPTER_FILE, basis @ weight, basis @ bias)
