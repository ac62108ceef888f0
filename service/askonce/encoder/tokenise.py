"""Text to token ids, within the model's length."""

from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

TOKENIZER_FILE = "tokenizer.json"


class Tokens(NamedTuple):
    ids: list[int]
    cut: bool


class Tokeniser:
    def __init__(self, file: Path, max_tokens: int, prompt: str = "") -> None:
        self._tokenizer = Tokenizer.from_file(str(file))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._max_tokens = max_tokens
        self._prompt = prompt

    def __call__(self, text: str) -> Tokens:
        ids: list[int] = self._tokenizer.encode(self._prompt + text).ids
        if len(ids) <= self._max_tokens:
            return Tokens(ids, cut=False)
        # The middle goes: a long item asks its question last, or else first.
        head = self._max_tokens // 4
        return Tokens(ids[:head] + ids[head - self._max_tokens :], cut=True)
