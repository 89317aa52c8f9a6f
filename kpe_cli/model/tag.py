"""The `tag` stage: a model, with all that it takes to get there from raw text."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from kpe_cli.encoders.cache import Vectors
from kpe_cli.encoders.embed import StoredVectors, load_encoder
from kpe_cli.encoders.spec import EncoderSpec, encoder_words
from kpe_cli.encoders.word_table import PICKLE_PREFIX
from kpe_cli.errors import KpeError, UsageError
from kpe_cli.features.featurize import POS, add_features
from kpe_cli.model.builtin import built_in_for, model_folder
from kpe_cli.model.folder import load_tagger
from kpe_cli.record import Document
from kpe_cli.runtime import Runtime
from kpe_cli.streams import chunks
from kpe_cli.text.prepare import prepare_like, tool_name

# Chunks start small, so that the first results come at once, and grow, so that batches sort well.
_CHUNK_WORDS = (1, 500, 2_000, 8_000, 16_000)


@dataclass(frozen=True)
class Relocation:
    """Where a model's helpers lie on this machine, if not where they lay in training."""

    encoders: Sequence[str] = ()
    tokenizer: str | None = None
    pos_tagger: str | None = None


class Extractor:
    def __init__(self, name: str, cache_root: Path, runtime: Runtime, moved: Relocation) -> None:
        self.name, self._root = name, cache_root
        self._locations = list(moved.encoders)
        self._tagger = load_tagger(model_folder(name), runtime, self._find_encoder)
        self._stored = StoredVectors(cache_root)
        self._encoder = cache(
            lambda spec: load_encoder(
                replace(self._find_encoder(spec), int8=runtime.uses_int8(spec.int8)), cache_root, runtime
            )
        )
        trained = self._tagger.prepared
        for option, used, given in (
            ("--tokenizer", trained.tokenizer, moved.tokenizer),
            ("--pos-tagger", trained.pos_tagger, moved.pos_tagger),
        ):
            if used and given and tool_name(used) != tool_name(given):
                raise UsageError(
                    f"the model {name} was trained with {tool_name(used)}; {option} can only relocate that"
                )
        self._prepared = replace(
            trained, tokenizer=moved.tokenizer or trained.tokenizer, pos_tagger=moved.pos_tagger or trained.pos_tagger
        )

    def tag(self, documents: Sequence[Document], top: int | None, threshold: float | None) -> None:
        """Set `predicted` and `tagger` on each document, and change nothing else."""
        views = [self._as_trained(document) for document in documents]
        inputs = self._tagger.inputs
        examples = [
            inputs.example(view, vectors.copy) for view, vectors in zip(views, self._vectors(views), strict=True)
        ]
        for document, phrases in zip(documents, self._tagger.phrases(examples, top, threshold), strict=True):
            document.predicted = phrases
            document.tagger = {"model": self.name, "cut": self._cut(top, threshold)}
            if 0 < inputs.settings.max_words < len(document.tokens):
                document.tagger["max_words"] = inputs.settings.max_words

    def _cut(self, top: int | None, threshold: float | None) -> str:
        if top is None and threshold is None:
            if self._tagger.inputs.settings.decode == "path":
                return "path"
            threshold = self._tagger.decoder.threshold
        return ",".join(
            f"{name}={value}" for name, value in (("top", top), ("threshold", threshold)) if value is not None
        )

    def _as_trained(self, document: Document) -> Document:
        """A copy with the tokens and features that the model knows."""
        view = replace(document)
        prepare_like(view, self._prepared)
        names, pos_tagger = self._tagger.inputs.features.names, self._prepared.pos_tagger
        have = set(view.features or ())
        if POS in have and tool_name(view.prepared.pos_tagger) == tool_name(pos_tagger):
            pos_tagger = None
        elif POS in names and not pos_tagger:
            raise KpeError(
                f"{view.where}: the model learnt parts of speech that came with its corpus; "
                "give it records that have them too, or name a tagger of that tag set with --pos-tagger"
            )
        if pos_tagger or not have.issuperset(names):
            add_features(view, names, pos_tagger)
        return view

    def _vectors(self, documents: Sequence[Document]) -> list[list[Vectors]]:
        specs = self._tagger.encoders
        bare = [encoder_words(document) for document in documents if not document.vectors]
        computed = [iter(self._encode(spec, bare)) for spec in specs]
        return [
            self._stored.fetcher(document, specs)() if document.vectors else list(map(next, computed))
            for document in documents
        ]

    def _encode(self, spec: EncoderSpec, documents: Sequence[list[str]]) -> list[Vectors]:
        cached = [self._stored.find(spec, words) for words in documents]
        missing = [words for words, vectors in zip(documents, cached, strict=True) if vectors is None]
        fresh = iter(self._encoder(spec).encode(missing, lambda _: None) if missing else ())
        return [next(fresh) if vectors is None else vectors for vectors in cached]

    def _find_encoder(self, trained: EncoderSpec) -> EncoderSpec:
        """The encoder with the right weights: among those that the user named, or else where it was."""

        def resolve(name: str) -> EncoderSpec:
            return EncoderSpec.resolve(name, trained.layers, trained.pool, trained.window, self._root)

        for name in self._locations:
            if EncoderSpec.resolve(name, "last", trained.pool, trained.window, self._root).weights == trained.weights:
                return resolve(name)
        original = trained.model.removeprefix(PICKLE_PREFIX)
        is_gone = Path(original).is_absolute() and not Path(original).exists()
        if not is_gone and (local := resolve(original)).fits(trained):
            return local
        if is_gone and not self._locations:
            raise KpeError(
                f"the model {self.name} needs the encoder that was in {original}; "
                "copy it here and name it with --encoder"
            )
        raise KpeError(
            f"the model {self.name} was trained on {trained}, but {' and '.join(self._locations) or original} "
            "has other weights\nname a copy of the original with --encoder, or train again"
        )


def tag(
    documents: Iterable[Document],
    extractor: Callable[[str], Extractor],
    model: str | None = None,
    top: int | None = None,
    threshold: float | None = None,
) -> Iterator[Document]:
    """With no `model`, each document goes to the built-in model of its language."""
    extractor = cache(extractor)
    if model:
        extractor(model)  # A bad model is reported even if no document comes.
    budgets = itertools.chain(_CHUNK_WORDS, itertools.repeat(_CHUNK_WORDS[-1]))
    for chunk in chunks(documents, lambda document: len(document.tokens) + 8, budgets):
        groups: dict[str, list[Document]] = {}
        for document in chunk:
            groups.setdefault(model or built_in_for(document), []).append(document)
        for name, group in groups.items():
            extractor(name).tag(group, top, threshold)
        yield from chunk
