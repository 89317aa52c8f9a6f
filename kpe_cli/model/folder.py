"""Saving and loading a model: JSON and safetensors, with no pickle and no path that ties it to a machine."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import orjson
import safetensors.torch

from kpe_cli.encoders.spec import EncoderSpec
from kpe_cli.errors import KpeError
from kpe_cli.features.columns import DocumentFrequencies, FeatureColumns
from kpe_cli.features.featurize import parse_features
from kpe_cli.model.calibration import Decoder
from kpe_cli.model.ensemble import Ensemble
from kpe_cli.model.inputs import Inputs
from kpe_cli.model.layout import HISTORY, TABLES, WEIGHTS, checked_files, network_folders, reading_config, write_model
from kpe_cli.model.network import Network, Shape, tuned_encoder
from kpe_cli.model.recipes import Settings
from kpe_cli.model.rerank import CUES
from kpe_cli.model.tagger import Tagger
from kpe_cli.record import Preparation
from kpe_cli.runtime import Runtime
from kpe_cli.text.normalize import PROFILES


def save_tagger(tagger: Tagger, history: Sequence[dict[str, Any]], folder: Path) -> None:
    features = tagger.inputs.features
    weights = {name: value.cpu().contiguous() for name, value in tagger.network.learnt_weights().items()}
    files = {
        WEIGHTS: safetensors.torch.save(weights),
        TABLES: orjson.dumps({"frequencies": features.frequencies, "vocabulary": tagger.inputs.vocabulary}),
    }
    config = {
        "prepared": tagger.prepared,
        "encoders": tagger.encoders,
        "fine_tuned": tagger.network.encoder and tagger.network.encoder.spec,
        "features": features.names,
        "pos_tags": features.pos_tags,
        "types": tagger.types,
        "width": tagger.network.shape.width,
        "feature_width": tagger.network.shape.feature_width,
        "settings": tagger.inputs.settings,
        **asdict(tagger.decoder),
        "sha256": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    }
    files[HISTORY] = b"".join(orjson.dumps(epoch, option=orjson.OPT_APPEND_NEWLINE) for epoch in history)
    write_model(folder, config, files)


def save_ensemble(members: Sequence[Path], decoder: Decoder, folder: Path) -> None:
    write_model(folder, {"members": [member.name for member in members], **asdict(decoder)}, {})


def load_model(folder: Path, runtime: Runtime, find_encoder: Callable[[EncoderSpec], EncoderSpec]) -> Ensemble:
    """`find_encoder` says where a fine-tuned model's original encoder is on this machine."""
    members = []
    for member in network_folders(folder):
        with reading_config(member) as config:
            original = config.get("fine_tuned") and find_encoder(EncoderSpec.from_json(dict(config["fine_tuned"])))
            members.append(_build(config, *checked_files(member), original, runtime))
    with reading_config(folder) as config:
        return Ensemble(members, _decoder(config))


def _decoder(config: dict[str, Any]) -> Decoder:
    weights = config.get("cue_weights")
    slope, intercept, threshold = (float(config[name]) for name in ("slope", "intercept", "threshold"))
    return Decoder(slope, intercept, threshold, {name: float(weights[name]) for name in CUES} if weights else {})


def _build(
    config: dict[str, Any], weights: bytes, stored_tables: bytes, original: EncoderSpec | None, runtime: Runtime
) -> Tagger:
    tables = orjson.loads(stored_tables)
    prepared = Preparation(**config["prepared"])
    try:
        settings = Settings(**config["settings"])
        names = parse_features(",".join(config["features"]) or "none")
    except KpeError as error:
        raise ValueError(str(error)) from error
    if prepared.profile not in PROFILES:
        raise ValueError(f"unknown profile {prepared.profile!r}")
    frequencies = DocumentFrequencies(**tables["frequencies"])
    features = FeatureColumns(names, settings.raw_features, frequencies, config["pos_tags"])
    shape = Shape(config["width"], config.get("feature_width", 0), len(tables["vocabulary"]), len(config["types"]) or 1)
    network = Network(settings, shape, tuned_encoder(original, settings, runtime))
    network.load_learnt(safetensors.torch.load(weights))
    return Tagger(
        prepared,
        [EncoderSpec.from_json(dict(spec)) for spec in config["encoders"]],
        Inputs(settings, features, tables["vocabulary"]),
        config["types"],
        network.to(runtime.start()),
        _decoder(config),
    )
