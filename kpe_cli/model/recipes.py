"""Named sets of defaults, with a part for each stage."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from kpe_cli.errors import UsageError

_LONGEST_SPAN = 64


@dataclass(frozen=True)
class Settings:
    """The network and its training; docs/training.md describes each."""

    # Input
    raw_features: bool = False
    centrality: bool = True
    standardize: bool = True
    word_table: int = 0
    max_words: int = 0
    # Network
    projection: int = 256
    square_projection: bool = False
    hidden: int = 128
    crf: bool = True
    labels: Literal["bio", "io"] = "bio"
    typed: bool = False
    span_head: int = 0
    word_dropout: float = 0.05
    input_dropout: float = 0.3
    inner_dropout: float = 0.15
    dropout: float = 0.15
    fine_tune: int = 0
    # Training
    seed: int = 1
    epochs: int = 8
    batch_size: int = 8
    optimizer: Literal["adamw", "sgd"] = "adamw"
    learning_rate: float = 2e-3
    encoder_learning_rate: float = 5e-5
    momentum: float = 0
    weight_decay: float = 0.05
    schedule: Literal["cycle", "constant", "plateau"] = "cycle"
    patience: int = 4
    anneal: float = 0.5
    clip: float = 5.0
    dev_share: float = 0.1
    distil: float = 0
    # Decoding
    decode: Literal["probability", "path"] = "probability"
    pooling: float = 0.75
    rerank: bool = False

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, int | float) and not 0 <= value < 2**32:
                raise UsageError(f"{name} cannot be {value}")
        for name in ("patience", "epochs", "batch_size", "learning_rate", "dev_share"):
            if not getattr(self, name):
                raise UsageError(f"{name} must be more than 0")
        for name in ("word_dropout", "input_dropout", "inner_dropout", "dropout", "momentum", "anneal", "dev_share"):
            if getattr(self, name) >= 1:
                raise UsageError(f"{name} must be less than 1")
        for name in ("pooling", "distil"):
            if getattr(self, name) > 1:
                raise UsageError(f"{name} must be at most 1")
        if self.span_head > _LONGEST_SPAN:
            raise UsageError(f"span_head must be at most {_LONGEST_SPAN}; with 0, phrases may be of any length")
        if self.distil and (self.typed or self.labels == "io"):
            raise UsageError("--distil needs BIO labels without types")
        if self.labels == "io" and self.typed:
            raise UsageError("in/out labels cannot hold types; use --labels bio")


@dataclass(frozen=True)
class Recipe:
    tokenizer: str = "simple"
    profile: str = "default"
    features: str = "default"
    layers: str = "upper"
    pool: str = "mean"
    settings: Settings = field(default_factory=Settings)


ALL_LAYERS = 999
FINE_TUNING: dict[str, Any] = {
    "projection": 0, "square_projection": False, "hidden": 0, "word_dropout": 0, "input_dropout": 0,
    "inner_dropout": 0, "dropout": 0.1, "epochs": 4, "batch_size": 8, "optimizer": "adamw", "learning_rate": 1e-3,
    "weight_decay": 0.01, "schedule": "cycle", "clip": 1, "span_head": 0, "rerank": False,
}  # fmt: skip
"""What fine-tuning changes in any recipe: one linear layer on the encoder, and a short, gentle schedule."""

RECIPES = {
    "default": Recipe(settings=Settings(span_head=12, rerank=True)),
    # Sahrawat et al. 2019, section 4. What the text leaves open is as in flair 0.4.3, which they used.
    "sahrawat": Recipe(
        features="none",
        layers="concat:4",
        pool="first",
        settings=Settings(
            centrality=False,
            standardize=False,
            square_projection=True,
            input_dropout=0.5,
            inner_dropout=0,
            dropout=0.5,
            epochs=100,
            batch_size=4,
            optimizer="sgd",
            learning_rate=0.05,
            momentum=0.5,
            weight_decay=0,
            schedule="plateau",
            decode="path",
        ),
    ),
    # Alharbi and Al-Muhtaseb 2022: sections 3.1 and 3.2, and Table 1.
    "alharbi": Recipe(
        tokenizer="stanza",
        profile="alharbi",
        features="pos,tfidf,first,sentence",
        layers="last",
        settings=Settings(
            raw_features=True,
            centrality=False,
            standardize=False,
            max_words=512,
            projection=0,
            hidden=150,
            crf=False,
            labels="io",
            word_dropout=0,
            input_dropout=0,
            inner_dropout=0,
            dropout=0,
            epochs=5,
            batch_size=1,
            optimizer="sgd",
            learning_rate=1e-5,
            weight_decay=0,
            schedule="constant",
            clip=0,
            decode="path",
        ),
    ),
}

# Fifty documents in batches of eight are too few steps to learn another way of labelling.
_ADAPTING_BATCH = 2
_ARCHITECTURE = (
    "raw_features", "centrality", "standardize", "word_table", "projection", "square_projection", "hidden", "crf",
    "labels", "typed", "span_head", "fine_tune",
)  # fmt: skip


def overridden(settings: Settings, given: dict[str, Any]) -> Settings:
    """A recipe's settings with the user's. Some choices would have no effect unless they switched off another."""
    implied: dict[str, Any] = {}
    if "projection" in given:
        implied["square_projection"] = False
    if given.get("crf") is False or given.get("labels") == "io" or given.get("decode") == "path":
        implied["span_head"] = 0
    return replace(settings, **implied | given)


def adapting(trained: Settings, given: dict[str, Any]) -> Settings:
    """The settings for going on from a trained model: its own, in smaller batches."""
    for name in _ARCHITECTURE:
        if given.get(name, getattr(trained, name)) != getattr(trained, name):
            raise UsageError(f"with --init, --{name.replace('_', '-')} must stay as it is in the model")
    return replace(replace(trained, seed=1, distil=0, batch_size=_ADAPTING_BATCH), **given)
