"""From words to an encoder's subword ids."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import orjson

_REMEMBERED_WORDS = 200_000


class Subwords:
    def __init__(self, folder: Path) -> None:
        from transformers import AutoTokenizer

        self._tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True, **_casing(folder))
        self._known: dict[str, list[int]] = {}
        self._unknown = self._tokenizer.unk_token_id or 0
        self._control = set(self._tokenizer.all_special_ids) - {self._tokenizer.unk_token_id}
        self.longest_input: int = self._tokenizer.model_max_length
        self.padding: int = self._tokenizer.pad_token_id or 0
        # What goes around a text, such as [CLS] and [SEP], is whatever the tokenizer puts around a word.
        framed, [bare] = self._tokenizer(" a")["input_ids"], self._encode([" a"])
        start = next(index for index in range(len(framed)) if framed[index : index + len(bare)] == bare)
        self.opening: list[int] = framed[:start]
        self.closing: list[int] = framed[start + len(bare) :]

    def of(self, words: Sequence[str]) -> list[list[int]]:
        """At least one id for each word, and never a control token."""
        if len(self._known) > _REMEMBERED_WORDS:
            self._known.clear()
        if new := list(set(words).difference(self._known)):
            # Byte-level vocabularies mark the start of a word by its space; the others ignore it.
            for word, ids in zip(new, self._encode([f" {word}" for word in new]), strict=True):
                if not self._control.isdisjoint(ids):
                    ids = [piece for letter in self._encode(list(word)) for piece in letter]
                self._known[word] = ids or [self._unknown]
        return [self._known[word] for word in words]

    def _encode(self, texts: list[str]) -> list[list[int]]:
        ids: list[list[int]] = self._tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
        return ids


def _casing(folder: Path) -> dict[str, Any]:
    """BERT's tokenizer lower-cases unless told otherwise, and cased SciBERT's files do not tell it."""
    vocabulary, settings = folder / "vocab.txt", folder / "tokenizer_config.json"
    if not vocabulary.is_file() or (folder / "tokenizer.json").is_file():
        return {}
    if settings.is_file() and "do_lower_case" in orjson.loads(settings.read_bytes()):
        return {}
    pieces = vocabulary.read_text(encoding="utf-8").split()
    return {"do_lower_case": not any(piece.isascii() and piece.isalpha() and not piece.islower() for piece in pieces)}
