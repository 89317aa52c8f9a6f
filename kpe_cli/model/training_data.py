"""Sorting records into train and dev, and checking that they belong together."""

import logging
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from kpe_cli.encoders.embed import specs_of
from kpe_cli.encoders.spec import EncoderSpec
from kpe_cli.errors import KpeError
from kpe_cli.features.featurize import POS, add_features, parse_features
from kpe_cli.model.recipes import Settings
from kpe_cli.record import Document, Preparation

log = logging.getLogger(__name__)


@dataclass
class TrainingData:
    train: list[Document]
    dev: list[Document]
    prepared: Preparation
    encoders: list[EncoderSpec]
    features: tuple[str, ...]


def gather(
    documents: Iterable[Document],
    recipe: str,
    settings: Settings,
    features: Sequence[str] | None,
    default_features: Sequence[str],
) -> TrainingData:
    """Without `features`, the records' own are used, or the defaults if they were never featurized."""
    kept = [document for document in documents if document.split != "test"]
    if not kept:
        raise KpeError("there is nothing to train on: no record has split train, or no split")
    first = kept[0]
    if features is None:
        features = default_features if first.features is None else list(first.features)
    names = parse_features(",".join(features) or "none")
    encoders = specs_of(first)
    if not (encoders or settings.word_table or settings.fine_tune):
        raise KpeError(f"{first.where}: the record has no vectors; pipe it through kpe embed --model M first")
    for document in kept:
        if not set(names) <= set(document.features or ()) or document.features is None:
            add_features(document, names)
        _check(document, first, recipe, names)
    train, dev = _split([document for document in kept if document.tokens], settings)
    for name, part in (("training", train), ("dev", dev)):
        if not any(phrase.spans for document in part for phrase in document.gold or ()):
            raise KpeError(f"no keyphrase occurs in the {name} texts; check the counts that kpe convert prints")
    prepared = first.prepared if POS in names else replace(first.prepared, pos_tagger=None)
    return TrainingData(train, dev, prepared, encoders, names)


def _check(document: Document, first: Document, recipe: str, features: Sequence[str]) -> None:
    if document.gold is None:
        raise KpeError(f"{document.where}: the record has no gold; kpe convert makes it from keyphrases or tags")
    if document.prepared.recipe != recipe:
        raise KpeError(
            f"{document.where}: the record was made for the recipe {document.prepared.recipe}, not {recipe}; "
            "give every stage the same --recipe"
        )
    for name in ("tokenizer", "profile", *(["pos_tagger"] if POS in features else [])):
        if getattr(document.prepared, name) != getattr(first.prepared, name):
            raise KpeError(f"{document.where}: its {name} is not that of {first.where}; prepare all records alike")
    if len(document.vectors or ()) > len(first.vectors or ()):
        raise KpeError(f"{document.where}: has more sets of vectors than {first.where}; embed all records alike")


def _split(documents: list[Document], settings: Settings) -> tuple[list[Document], list[Document]]:
    train = [document for document in documents if document.split != "dev"]
    dev = [document for document in documents if document.split == "dev"]
    if len(train) < (1 if dev else 2):
        raise KpeError("training needs a document with split train or no split, and another for dev")
    if dev:
        return train, dev
    count = min(len(train) - 1, max(1, round(settings.dev_share * len(train))))
    held = set(random.Random(settings.seed).sample(range(len(train)), count))
    log.info("there is no dev split, so %d of %d documents are held out", count, len(train))
    return (
        [document for index, document in enumerate(train) if index not in held],
        [document for index, document in enumerate(train) if index in held],
    )
