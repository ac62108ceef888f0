"""The thresholds and calibration in force at one moment."""

from collections.abc import Iterable
from typing import NamedTuple

from askonce.judge.calibration import CalibrationVersion
from askonce.judge.threshold import ANY, Source, Threshold

# For a model with no calibration. Cautious, and fitted to nothing.
_FALLBACK = Threshold(0.8, ANY, ANY, Source.DEFAULT)


class Verdict(NamedTuple):
    similarity: float
    redundant: bool
    threshold: Threshold
    probability: float | None
    languages: str


class Judge:
    def __init__(self, overrides: Iterable[Threshold], active: CalibrationVersion | None) -> None:
        self.calibration_version = active.version if active else None
        self._calibration = active.calibration if active else None
        self._layers = [
            {(threshold.domain, threshold.languages): threshold for threshold in layer}
            for layer in (overrides, active.calibration.thresholds() if active else [_FALLBACK])
        ]
        self._lowest: dict[str, float] = {}
        for value, domain, *_ in self.thresholds():
            self._lowest[domain] = min(value, self._lowest.get(domain, value))

    def verdict(self, similarity: float, domain: str, languages: str) -> Verdict:
        scopes = ((domain, languages), (domain, ANY), (ANY, languages), (ANY, ANY))
        threshold = next(layer[key] for layer in self._layers for key in scopes if key in layer)
        fitted = self._calibration
        probability = fitted.probability(similarity, domain, languages) if fitted else None
        return Verdict(similarity, similarity >= threshold.value, threshold, probability, languages)

    def lowest_threshold(self, domain: str) -> float:
        """Below this, nothing is redundant with a draft of the domain, in any language."""
        return min(self._lowest[ANY], self._lowest.get(domain, 1.0))

    def thresholds(self) -> list[Threshold]:
        """In order of precedence."""
        return [
            layer[scope]
            for layer in self._layers
            for scope in sorted(layer, key=lambda scope: (not scope[0], not scope[1], scope))
        ]
