"""Exact inner-product search over one bank."""

import hashlib
import threading
from array import array
from collections.abc import Collection, Iterable
from typing import NamedTuple

import faiss
import numpy as np

from askonce.question import Facets, Filter
from askonce.vectors import Floats, similarity

# Dead vectors are skipped by searches, and dropped once they outnumber the living and this.
_TOLERATED_DEAD = 256
_DEAD = 0


class Hit(NamedTuple):
    similarity: float
    revision: int
    id: str
    wording: int
    language: str


class Entry(NamedTuple):
    revision: int
    id: str
    facets: Facets
    vectors: Floats


class _Wording(NamedTuple):
    revision: int
    id: str
    place: int


class BankIndex:
    """Each wording is a row, and each distinct vector a slot, since real banks repeat themselves.

    Rows with equal facets form a group, so a filter is decided once a group.
    """

    def __init__(self, dimensions: int) -> None:
        self._dimensions = dimensions
        # FAISS cannot search while it is being changed.
        self._lock = threading.Lock()
        self._reset()

    def _reset(self) -> None:
        self._vectors = faiss.IndexFlatIP(self._dimensions)
        self._slot_by_digest: dict[bytes, int] = {}
        self._rows_by_slot: list[list[int]] = []
        self._first_row: dict[int, int] = {}
        self._wordings: list[_Wording] = []
        self._slots = array("i")
        self._groups = array("i")
        self._facets = [Facets("", (), "", "")]  # By group; the first is _DEAD's.
        self._group_by_facets: dict[Facets, int] = {}
        self._dead_rows = 0

    def __len__(self) -> int:
        return len(self._first_row)

    @property
    def distinct_questions(self) -> int:
        """Roughly: neither a repeated question nor a translation counts twice."""
        return min(len(self), len(self._rows_by_slot))

    def apply(self, added: Iterable[Entry], removed: Iterable[int] = ()) -> None:
        with self._lock:
            self._add(added)
            for revision in removed:
                self._remove(revision)
            if self._dead_rows > max(_TOLERATED_DEAD, len(self._wordings) // 2):
                living = [self._entry(revision) for revision in self._first_row]
                self._reset()
                self._add(living)

    def search(
        self, vector: Floats, count: int, filter: Filter, excluded: Collection[str]
    ) -> list[Hit]:
        """The best `count` wordings; fewer only if there are no more."""
        # For this thread. One vector is not worth the cores that the encoder is using.
        faiss.omp_set_num_threads(1)
        with self._lock:
            admitted = None
            parameters = None
            if self._dead_rows or filter != Filter():
                admitted = np.array([False, *map(filter.admits, self._facets[1:])])
                wanted = np.zeros(self._vectors.ntotal, bool)
                wanted[np.array(self._slots)[admitted[self._groups]]] = True
                bitmap = np.packbits(wanted, bitorder="little")
                selector = faiss.IDSelectorBitmap(len(bitmap), faiss.swig_ptr(bitmap))
                parameters = faiss.SearchParameters()
                parameters.sel = selector
            # An excluded question may take a slot for each of its wordings.
            spare = len(excluded) * max(len(f.languages) for f in self._facets) if excluded else 0
            scores, slots = self._vectors.search(vector[None], count + spare, params=parameters)

            hits = []
            for score, slot in zip(scores[0].tolist(), slots[0].tolist(), strict=True):
                for row in self._rows_by_slot[slot] if slot >= 0 else ():
                    revision, id, place = self._wordings[row]
                    group = self._groups[row]
                    if (admitted is None or admitted[group]) and id not in excluded:
                        language = self._facets[group].languages[place]
                        hits.append(Hit(similarity(score), revision, id, place, language))
                        if len(hits) == count:
                            return hits
            return hits

    def _add(self, entries: Iterable[Entry]) -> None:
        fresh = []
        for revision, id, facets, vectors in entries:
            if revision in self._first_row:
                continue  # From a catch-up that failed half way.
            self._first_row[revision] = len(self._wordings)
            group = self._group_by_facets.setdefault(facets, len(self._facets))
            if group == len(self._facets):
                self._facets.append(facets)
            for place, vector in enumerate(vectors):
                digest = hashlib.blake2b(vector.tobytes(), digest_size=12).digest()
                slot = self._slot_by_digest.setdefault(digest, len(self._rows_by_slot))
                if slot == len(self._rows_by_slot):
                    self._rows_by_slot.append([])
                    fresh.append(vector)
                self._rows_by_slot[slot].append(len(self._wordings))
                self._wordings.append(_Wording(revision, id, place))
                self._slots.append(slot)
                self._groups.append(group)
        if fresh:
            self._vectors.add(np.stack(fresh))

    def _remove(self, revision: int) -> None:
        if revision in self._first_row:
            for row in self._rows_of(revision):
                self._groups[row] = _DEAD
                self._dead_rows += 1
            del self._first_row[revision]

    def _rows_of(self, revision: int) -> range:
        first = self._first_row[revision]
        return range(first, first + len(self._facets[self._groups[first]].languages))

    def _entry(self, revision: int) -> Entry:
        rows = self._rows_of(revision)
        vectors = np.stack([self._vectors.reconstruct(self._slots[row]) for row in rows])
        return Entry(
            revision, self._wordings[rows[0]].id, self._facets[self._groups[rows[0]]], vectors
        )
