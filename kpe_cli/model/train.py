"""The `train` stage."""

import hashlib
import io
import logging
import pickle
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import orjson
import torch

from kpe_cli import __version__
from kpe_cli.encoders.embed import StoredVectors
from kpe_cli.encoders.spec import EncoderSpec, encoder_words
from kpe_cli.errors import KpeError
from kpe_cli.features.columns import FeatureColumns
from kpe_cli.files import write_bytes
from kpe_cli.model.folder import WORK_FOLDER, check_writable, save_tagger
from kpe_cli.model.inputs import Example, Inputs, collate
from kpe_cli.model.loop import Trainer
from kpe_cli.model.network import Network, tuned_encoder
from kpe_cli.model.recipes import Settings
from kpe_cli.model.tagger import Tagger
from kpe_cli.model.training_data import TrainingData
from kpe_cli.record import Document
from kpe_cli.runtime import Runtime

log = logging.getLogger(__name__)

_DOCUMENTS_TO_STANDARDIZE = 1000
_SMALLEST_DEVIATION = 1e-3


def train(
    data: TrainingData, settings: Settings, out: Path, cache: Path, runtime: Runtime, to_tune: EncoderSpec | None = None
) -> Tagger:
    """Train a model into the folder `out`, going on from a checkpoint there if it is of this very run."""
    check_writable(out)
    device = runtime.start()
    features = FeatureColumns.fit(data.train, data.features, settings.raw_features)
    inputs = Inputs(settings, features, _vocabulary(data.train) if settings.word_table else [])
    stored = StoredVectors(cache)
    train_set, dev_set = (
        [inputs.example(document, stored.fetcher(document, data.encoders), part is data.train) for document in part]
        for part in (data.train, data.dev)
    )
    types = _types(data.train) if settings.typed else []
    torch.manual_seed(settings.seed)
    width = sum(part.shape[1] for part in train_set[0].parts())
    network = Network(
        settings, width, len(inputs.vocabulary), len(types) or 1, tuned_encoder(to_tune, settings, runtime)
    )
    network.in_bf16 = runtime.precision == "bf16"
    if settings.standardize:
        _standardize(network, inputs, train_set)
    trainer = Trainer(Tagger(data.prepared, data.encoders, inputs, types, network.to(device)), train_set, dev_set)

    log.info("training on %d documents, selecting on %d", len(train_set), len(dev_set))
    checkpoint = out / WORK_FOLDER / f"{_run_identity(data, settings, to_tune)}.pt"
    _resume(trainer, checkpoint)
    for epoch in trainer.epochs():
        write_bytes(checkpoint, _serialize(trainer))
        log.info(
            "epoch %d/%d: loss %.4f, dev loss %.4f, dev F1 %.4f (%.0f s)",
            *(epoch.epoch, settings.epochs, epoch.train_loss, epoch.dev_loss, epoch.dev_f1, epoch.seconds),
        )
    save_tagger(trainer.tagger, [vars(epoch) for epoch in trainer.history], out)
    shutil.rmtree(out / WORK_FOLDER)
    log.info("wrote %s from epoch %d, with dev F1 %.4f", out, trainer.best.epoch, trainer.best.dev_f1)
    return trainer.tagger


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


def _run_identity(data: TrainingData, settings: Settings, to_tune: EncoderSpec | None) -> str:
    digest = hashlib.sha256(
        orjson.dumps([__version__, settings, to_tune, data.prepared, data.features, len(data.train)])
    )
    for document in (*data.train, *data.dev):
        spans = [phrase.typed_spans() for phrase in document.gold or ()]
        keys = [reference.get("key") for reference in document.vectors or ()]
        digest.update(orjson.dumps([document.tokens, document.sentences, spans, document.features, keys]))
    return digest.hexdigest()[:16]


def _serialize(trainer: Trainer) -> bytes:
    # Through memory, because torch reports a full disk as a fault of its own.
    buffer = io.BytesIO()
    torch.save(trainer.state(), buffer)
    return buffer.getvalue()


def _resume(trainer: Trainer, checkpoint: Path) -> None:
    if not checkpoint.exists():
        if any(checkpoint.parent.glob("*.pt")):
            log.warning("the unfinished run here had other data or settings, so training starts afresh")
        return
    try:
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
    except (RuntimeError, OSError, EOFError, pickle.UnpicklingError):
        log.warning("the checkpoint %s is damaged, so training starts afresh", checkpoint)
        return
    trainer.restore(state)
    log.info("resuming after epoch %d", len(trainer.history))
