"""The network that training starts from: a new one, or a copy of a trained one."""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import torch

from kpe_cli.encoders.embed import StoredVectors
from kpe_cli.encoders.spec import EncoderSpec, encoder_words
from kpe_cli.encoders.supply import VectorSupply
from kpe_cli.errors import KpeError
from kpe_cli.features.columns import FeatureColumns
from kpe_cli.model.extractor import as_trained
from kpe_cli.model.inputs import Example, Inputs, collate
from kpe_cli.model.network import Network, Shape, tuned_encoder
from kpe_cli.model.recipes import Settings
from kpe_cli.model.tagger import Tagger
from kpe_cli.model.training_data import TrainingData, without_test
from kpe_cli.record import Document
from kpe_cli.runtime import Runtime

_DOCUMENTS_TO_STANDARDIZE = 1000
_SMALLEST_DEVIATION = 1e-3


def examples_of(
    documents: Sequence[Document], inputs: Inputs, encoders: Sequence[EncoderSpec], stored: StoredVectors, fitted: bool
) -> list[Example]:
    return [inputs.example(document, stored.fetcher(document, encoders), fitted) for document in documents]


def new_tagger(
    data: TrainingData,
    train: Sequence[Document],
    settings: Settings,
    stored: StoredVectors,
    to_tune: EncoderSpec | None,
    runtime: Runtime,
) -> tuple[Tagger, list[Example]]:
    """An untrained network, and the training documents as it reads them."""
    device = runtime.start()
    features = FeatureColumns.fit(train, data.features, settings.raw_features)
    inputs = Inputs(settings, features, _vocabulary(train) if settings.word_table else [])
    examples = examples_of(train, inputs, data.encoders, stored, fitted=True)
    types = _types(train) if settings.typed else []
    torch.manual_seed(settings.seed)
    width = sum(part.shape[1] for part in examples[0].parts())
    shape = Shape(width, examples[0].columns.shape[1], len(inputs.vocabulary), len(types) or 1)
    network = Network(settings, shape, tuned_encoder(to_tune, settings, runtime))
    if settings.standardize:
        _standardize(network, inputs, examples)
    return Tagger(data.prepared, data.encoders, inputs, types, network.to(device)), examples


def adapted_tagger(
    origin: Tagger, data: TrainingData, train: Sequence[Document], settings: Settings, stored: StoredVectors
) -> tuple[Tagger, list[Example]]:
    """A copy of `origin`. Its tables and scales stay, as its weights were learnt with them."""
    if settings.typed and (unknown := set(_types(train)).difference(origin.types)):
        raise KpeError(f"the model to start from does not know the type {min(unknown)}; train without --init")
    inputs, network = replace(origin.inputs, settings=settings), copy.deepcopy(origin.network)
    network.settings = settings
    tagger = Tagger(origin.prepared, data.encoders, inputs, origin.types, network, origin.decoder)
    return tagger, examples_of(train, inputs, data.encoders, stored, fitted=False)


def prepared_for(origin: Tagger, documents: Iterable[Document], supply: VectorSupply) -> Iterable[Document]:
    """The documents as `convert`, `featurize` and `embed` would have had to make them for this network."""

    def prepare(document: Document) -> Document:
        view = as_trained(document, origin)
        view.prepared, view.vectors = origin.prepared, None
        return view

    return supply.cache_for(map(prepare, without_test(documents)), origin.encoders)


def _vocabulary(documents: Sequence[Document]) -> list[str]:
    """Words seen once are left out, so that the entry for unknown words gets trained."""
    counts = Counter(word.lower() for document in documents for word in encoder_words(document))
    return sorted(word for word, count in counts.items() if count > 1)


def _types(documents: Sequence[Document]) -> list[str]:
    types = set()
    for document in documents:
        types |= {kind for phrase in document.gold or () for _, kind in phrase.typed_spans()}
        if "" in types:
            raise KpeError(f"{document.where}: a gold span has no type; train without --typed")
    return sorted(types)


def _standardize(network: Network, inputs: Inputs, examples: Sequence[Example]) -> None:
    total, squares, count = torch.zeros_like(network.mean).double(), torch.zeros_like(network.mean).double(), 0
    for example in examples[:: 1 + len(examples) // _DOCUMENTS_TO_STANDARDIZE]:
        for passage in inputs.passages(example):
            rows = collate([passage], total.device).inputs[0].double()
            total, squares, count = total + rows.sum(0), squares + rows.square().sum(0), count + len(rows)
    deviation = (squares / count - (total / count).square()).clamp(min=0).sqrt()
    network.mean.copy_(total / count)
    # A column that never varied in training must not be blown up when it does.
    network.scale.copy_(torch.where(deviation > _SMALLEST_DEVIATION, 1 / deviation, 1))
