from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Literal

from typer import Context, Option

from kpe_cli.commands import options
from kpe_cli.encoders.spec import DEFAULT_WINDOW, EncoderSpec
from kpe_cli.errors import UsageError
from kpe_cli.features.featurize import parse_features
from kpe_cli.files import cache_folder
from kpe_cli.model.layout import check_writable
from kpe_cli.model.recipes import ALL_LAYERS, FINE_TUNING, RECIPES, Settings, adapting, overridden
from kpe_cli.model.training_data import gather
from kpe_cli.record import Document


def train(
    context: Context,
    out: Annotated[Path, Option(metavar="DIR", help="The model's folder.")],
    files: options.Files = None,
    recipe: options.RecipeName = None,
    features: Annotated[str | None, Option(help="The features to use. If not given, those of the records.")] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same model.")] = None,
    seeds: Annotated[
        int | None, Option(min=1, help="Train this many networks, from --seed upwards, into one ensemble.")
    ] = None,
    init: Annotated[
        str | None, Option(metavar="MODEL", help="Start from this model; the records then need no other stage.")
    ] = None,
    distil: Annotated[
        float | None, Option(help="Learn from what tag --soft added, with this weight against gold, up to 1.")
    ] = None,
    epochs: Annotated[int | None, Option(help="Passes over the training set.")] = None,
    typed: Annotated[bool | None, Option(help="Learn the spans' types too.")] = None,
    fine_tune: Annotated[
        str | None, Option(metavar="all|N", help="Train --encoder too: all of it, or its top N layers.")
    ] = None,
    encoder: Annotated[
        str | None, Option(help="The transformer to fine-tune, or where --init's encoder has moved.")
    ] = None,
    encoder_learning_rate: Annotated[float | None, Option(help="The fine-tuned layers' highest rate.")] = None,
    batch_size: Annotated[int | None, Option(help="Passages a step.")] = None,
    optimizer: Annotated[Literal["adamw", "sgd"] | None, Option(help="The optimiser.")] = None,
    learning_rate: Annotated[float | None, Option(help="The highest learning rate.")] = None,
    momentum: Annotated[float | None, Option(help="SGD's Nesterov momentum.")] = None,
    weight_decay: Annotated[float | None, Option(help="Weight decay.")] = None,
    schedule: Annotated[
        Literal["cycle", "constant", "plateau"] | None, Option(help="The learning rate's course.")
    ] = None,
    patience: Annotated[int | None, Option(help="plateau: the epochs without a gain before the rate is cut.")] = None,
    anneal: Annotated[float | None, Option(help="plateau: what the rate is then multiplied by.")] = None,
    clip: Annotated[float | None, Option(help="The largest gradient norm; 0 for no limit.")] = None,
    dev_share: Annotated[float | None, Option(help="The share held out when there is no dev split.")] = None,
    projection: Annotated[int | None, Option(help="The width of the layer before the LSTM; 0 for none.")] = None,
    square_projection: Annotated[bool | None, Option(help="Make that layer as wide as its input.")] = None,
    hidden: Annotated[int | None, Option(help="The LSTM's units, each way; 0 for no LSTM.")] = None,
    crf: Annotated[bool | None, Option(help="A CRF, or cross-entropy on each token.")] = None,
    labels: Annotated[Literal["bio", "io"] | None, Option(help="Begin/in/out, or in/out.")] = None,
    span_head: Annotated[
        int | None, Option(metavar="N", help="Score spans of up to N tokens directly; 0 to go by the tags.")
    ] = None,
    word_dropout: Annotated[float | None, Option(help="The share of whole words dropped.")] = None,
    input_dropout: Annotated[float | None, Option(help="The share of input channels dropped.")] = None,
    inner_dropout: Annotated[float | None, Option(help="The share of channels dropped before the LSTM.")] = None,
    dropout: Annotated[float | None, Option(help="The share of channels dropped after the LSTM.")] = None,
    word_table: Annotated[int | None, Option(help="Learn word vectors of this width; needs no embed.")] = None,
    raw_features: Annotated[bool | None, Option(help="Append features as their plain values.")] = None,
    centrality: Annotated[bool | None, Option(help="Add each word's cosine to its document's mean.")] = None,
    standardize: Annotated[bool | None, Option(help="Scale each input to mean 0 and deviation 1.")] = None,
    max_words: Annotated[int | None, Option(help="Read only the first N tokens of a text; 0 for all.")] = None,
    decode: Annotated[
        Literal["probability", "path"] | None, Option(help="Spans by probability, or the best tag sequence.")
    ] = None,
    pooling: Annotated[float | None, Option(help="How far a mention takes on its phrase's mean probability.")] = None,
    rerank: Annotated[bool | None, Option(help="Rescore each phrase by what its whole text says of it.")] = None,
    cache: options.Cache = None,
    device: options.Device = "auto",
    precision: Annotated[
        Literal["auto", "fp32", "bf16"],
        Option(help="auto is fp32, but for a fine-tuned encoder where the hardware has bf16."),
    ] = "auto",
    threads: options.Threads = None,
    encoding: options.Encoding = "utf-8",
    on_error: options.OnError = options.ErrorPolicy.stop,
) -> None:
    """Train a tagger on split train, selecting on dev. Settings not given are the recipe's."""
    runtime, root = options.use_runtime(device, threads, precision), cache_folder(cache)
    given = {field.name: value for field in fields(Settings) if (value := context.params[field.name]) is not None}
    if not init and (fine_tune is None) != (encoder is None):
        raise UsageError("--fine-tune and --encoder go together")
    if fine_tune is not None:
        given = FINE_TUNING | given | {"fine_tune": _layer_count(fine_tune)}
    if init and (recipe or features):
        raise UsageError("with --init, the recipe and the features are those of the model")
    check_writable(out)
    documents: Iterable[Document] = options.records(files, encoding, on_error)

    from kpe_cli.model import train as stage
    from kpe_cli.model.extractor import Extractor, Relocation
    from kpe_cli.model.start import prepared_for

    origins, to_tune = [], None
    if init:
        start = Extractor([init], root, runtime, Relocation([encoder] if encoder else ()))
        origins = start.model.members
        settings = adapting(origins[0].inputs.settings, given)
        recipe, chosen = origins[0].prepared.recipe, origins[0].inputs.features.names
        data = gather(prepared_for(origins[0], documents, start.supply), recipe, settings, chosen, ())
    else:
        recipe, documents = options.recipe_name(documents, recipe)
        defaults = RECIPES[recipe]
        settings = overridden(defaults.settings, given)
        to_tune = EncoderSpec.resolve(encoder, "last", defaults.pool, DEFAULT_WINDOW, root) if encoder else None
        wanted = parse_features(features) if features else None
        data = gather(documents, recipe, settings, wanted, parse_features(defaults.features))
    runs = stage.with_seeds(stage.Run(data, settings, to_tune), seeds or len(origins) or 1, origins)
    if len(runs) == 1:
        stage.train(runs[0], out, root, runtime)
    else:
        stage.train_ensemble(runs, out, root, runtime)


def _layer_count(choice: str) -> int:
    if choice != "all" and not (choice.isdecimal() and int(choice)):
        raise UsageError(f"--fine-tune takes all, or a number of layers, not {choice!r}")
    return ALL_LAYERS if choice == "all" else int(choice)
