"""What a model's folder may bring beside its weights: a calibration, and a guess at domains."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from askonce.errors import FailedPrecondition
from askonce.judge.calibration import Calibration
from askonce.judge.chance import Chance
from askonce.vectors import Floats

CALIBRATION_FILE = "calibration.json"
DOMAINS_FILE = "domains.safetensors"


@dataclass(frozen=True, slots=True)
class DomainClassifier:
    domains: list[str]
    weight: Floats
    bias: Floats

    def __call__(self, vector: Floats) -> str:
        return self.domains[np.argmax(self.weight @ vector + self.bias)]

    def write(self, path: Path) -> None:
        tensors = {"weight": self.weight, "bias": self.bias}
        save_file(tensors, path, {"domains": json.dumps(self.domains)})

    @classmethod
    def read(cls, path: Path) -> Self:
        with safe_open(path, "np") as file:
            domains = json.loads(file.metadata()["domains"])
            return cls(domains, file.get_tensor("weight"), file.get_tensor("bias"))


@dataclass(frozen=True, slots=True)
class Defaults:
    calibration: Calibration | None = None
    infer_domain: DomainClassifier | None = None
    chance: Chance | None = None

    @classmethod
    def read(cls, folder: Path | None, fingerprint: str) -> Self:
        if not folder or not (folder / CALIBRATION_FILE).exists():
            return cls()
        stored = json.loads((folder / CALIBRATION_FILE).read_bytes())
        if stored.pop("fingerprint") != fingerprint:
            raise FailedPrecondition(
                f"{folder / CALIBRATION_FILE} was fitted for other weights than those loaded"
            )
        domains = folder / DOMAINS_FILE
        classifier = DomainClassifier.read(domains) if domains.exists() else None
        chance = stored.pop("chance")
        return cls(Calibration.from_json(stored), classifier, Chance(**chance) if chance else None)

    @staticmethod
    def write_calibration(
        folder: Path, fingerprint: str, calibration: Calibration, chance: Chance | None = None
    ) -> None:
        stored = {
            "fingerprint": fingerprint,
            "chance": chance and chance._asdict(),
            **calibration.to_json(),
        }
        (folder / CALIBRATION_FILE).write_text(json.dumps(stored, indent=1) + "\n")
