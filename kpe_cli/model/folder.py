"""The model folder: JSON and safetensors, with no pickle and no path that ties it to a machine."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import orjson
import safetensors.torch

from kpe_cli import __version__
from kpe_cli.encoders.spec import EncoderSpec
from kpe_cli.errors import KpeError
from kpe_cli.features.columns import DocumentFrequencies, FeatureColumns
from kpe_cli.features.featurize import parse_features
from kpe_cli.files import write_bytes
from kpe_cli.model.decode import Decoder
from kpe_cli.model.inputs import Inputs
from kpe_cli.model.network import Network, tuned_encoder
from kpe_cli.model.recipes import Settings
from kpe_cli.model.tagger import Tagger
from kpe_cli.record import Preparation
from kpe_cli.runtime import Runtime
from kpe_cli.text.normalize import PROFILES

MODEL_VERSION = 1
CONFIG, WEIGHTS, TABLES, HISTORY = "config.json", "model.safetensors", "tables.json", "history.jsonl"
WORK_FOLDER = ".training"


def check_writable(folder: Path) -> None:
    """Refuse, before any training, a destination whose files are not a kpe model's."""
    if folder.exists() and not folder.is_dir():
        raise KpeError(f"{folder} is a file; --out takes a folder")
    try:
        is_model = "kpe_model" in orjson.loads((folder / CONFIG).read_bytes())
    except (FileNotFoundError, ValueError, TypeError):
        is_model = (folder / TABLES).exists() or (folder / WORK_FOLDER).exists()
    if not is_model and any((folder / name).exists() for name in (CONFIG, WEIGHTS)):
        raise KpeError(f"{folder} holds a {CONFIG} or {WEIGHTS} that is not a kpe model's; choose another --out")


def save_tagger(tagger: Tagger, history: Sequence[dict[str, Any]], folder: Path) -> None:
    """Write every file aside first, so that a failure leaves an earlier model as it was."""
    features = tagger.inputs.features
    weights = {name: value.cpu().contiguous() for name, value in tagger.network.learnt_weights().items()}
    files = {
        WEIGHTS: safetensors.torch.save(weights),
        TABLES: orjson.dumps({"frequencies": features.frequencies, "vocabulary": tagger.inputs.vocabulary}),
    }
    config = {
        "kpe_model": MODEL_VERSION,
        "written_by": f"kpe {__version__}",
        "prepared": tagger.prepared,
        "encoders": tagger.encoders,
        "fine_tuned": tagger.network.encoder and tagger.network.encoder.spec,
        "features": features.names,
        "pos_tags": features.pos_tags,
        "types": tagger.types,
        "width": len(tagger.network.mean),
        "settings": tagger.inputs.settings,
        **asdict(tagger.decoder),
        "sha256": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    }
    files[HISTORY] = b"".join(orjson.dumps(epoch, option=orjson.OPT_APPEND_NEWLINE) for epoch in history)
    files[CONFIG] = orjson.dumps(config, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    _move_in(folder)
    for name, content in files.items():
        write_bytes(folder / WORK_FOLDER / name, content)
    _move_in(folder)


def _current(folder: Path, name: str) -> Path:
    """Once the new config is written aside, the new model is the model, even if a kill stops its moving in."""
    aside = folder / WORK_FOLDER
    return (aside if (aside / CONFIG).exists() and (aside / name).exists() else folder) / name


def _move_in(folder: Path) -> None:
    for name in (WEIGHTS, TABLES, HISTORY, CONFIG):
        if (path := _current(folder, name)) != folder / name:
            path.replace(folder / name)


def load_tagger(folder: Path, runtime: Runtime, find_encoder: Callable[[EncoderSpec], EncoderSpec]) -> Tagger:
    """`find_encoder` says where a fine-tuned model's original encoder is on this machine."""
    if not _current(folder, CONFIG).is_file():
        unfinished = (folder / WORK_FOLDER).exists()
        remedy = "its training is unfinished, so run kpe train again" if unfinished else "name what kpe train wrote"
        raise KpeError(f"{folder} is no model folder, as it has no {CONFIG}; {remedy}")
    try:
        config = orjson.loads(_current(folder, CONFIG).read_bytes())
        if "kpe_model" not in config:
            raise KpeError(f"{folder} is no kpe model; an encoder's folder goes to kpe embed --model")
        if config["kpe_model"] != MODEL_VERSION:
            raise KpeError(
                f"{folder} is in model format {config['kpe_model']}, and this kpe reads {MODEL_VERSION}; upgrade kpe"
            )
        weights, tables = (_checked(_current(folder, name), config["sha256"][name]) for name in (WEIGHTS, TABLES))
        original = config.get("fine_tuned") and find_encoder(EncoderSpec.from_json(dict(config["fine_tuned"])))
        return _build(config, weights, tables, original, runtime)
    except (LookupError, TypeError, ValueError, RuntimeError) as error:
        reason = f"no {error}" if isinstance(error, KeyError) else str(error).splitlines()[0]
        raise KpeError(f"{folder / CONFIG} is damaged ({reason}); copy the model again, or train it again") from error


def _checked(path: Path, digest: str) -> bytes:
    content = path.read_bytes() if path.is_file() else None
    if content is None or hashlib.sha256(content).hexdigest() != digest:
        state = "missing" if content is None else "damaged, or belongs to another model"
        raise KpeError(f"{path} is {state}; copy the model again, or train it again")
    return content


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
    encoder = tuned_encoder(original, settings, runtime)
    network = Network(settings, config["width"], len(tables["vocabulary"]), len(config["types"]) or 1, encoder)
    network.load_learnt(safetensors.torch.load(weights))
    return Tagger(
        prepared,
        [EncoderSpec.from_json(dict(spec)) for spec in config["encoders"]],
        Inputs(settings, features, tables["vocabulary"]),
        config["types"],
        network.to(runtime.start()),
        Decoder(*(float(config[name]) for name in ("slope", "intercept", "threshold"))),
    )
