"""Vectors of the English teacher, cached on disk because they take minutes."""

from collections.abc import Iterable
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer

TEACHER = "sentence-transformers/all-mpnet-base-v2"
REVISION = "e8c3b32edf5434bc2275fc9bab85f82640a19130"


def teach(texts: Iterable[str], work: Path) -> dict[str, torch.Tensor]:
    cache = work / "teacher.pt"
    known: dict[str, torch.Tensor] = torch.load(cache) if cache.exists() else {}
    if missing := sorted(set(texts) - known.keys()):
        teacher = SentenceTransformer(TEACHER, revision=REVISION)
        vectors = teacher.encode(missing, convert_to_tensor=True, show_progress_bar=True)
        known |= zip(missing, vectors.cpu(), strict=True)
        torch.save(known, cache)
    return known
