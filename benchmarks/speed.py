"""Time embedding against a plain loop, and training on cached Inspec. Run it on a quiet machine.

Reads what benchmarks/accuracy.sh left under $RUNS.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import torch
import transformers

from kpe_cli.encoders.embed import load_encoder
from kpe_cli.encoders.locate import locate
from kpe_cli.encoders.spec import DEFAULT_WINDOW, EncoderSpec
from kpe_cli.files import cache_folder
from kpe_cli.runtime import Runtime
from kpe_cli.text.normalize import readable

ENCODER = "google-bert/bert-base-cased"
RUN = Path(os.environ.get("RUNS", "runs")) / "inspec-bio-default-bert"
PRECISIONS = ("fp32", "bf16", "int8")
ROUNDS = 3

Encode = Callable[[list[list[str]]], object]


def kpe(*arguments: object, stdin: str = "") -> str:
    return subprocess.check_output(["kpe", *map(str, arguments)], input=stdin, text=True, stderr=subprocess.DEVNULL)


def plain_loop() -> Encode:
    tokenizer = transformers.AutoTokenizer.from_pretrained(locate(ENCODER))
    model = transformers.AutoModel.from_pretrained(locate(ENCODER), dtype=torch.float32).eval()

    @torch.inference_mode()
    def encode(documents: list[list[str]]) -> None:
        for words in documents:
            inputs = tokenizer(words, is_split_into_words=True, truncation=True, return_tensors="pt")
            model(**inputs, output_hidden_states=True)

    return encode


def kpe_encoder(precision: str) -> Encode:
    spec = EncoderSpec.resolve(ENCODER, "upper", "mean", DEFAULT_WINDOW, cache_folder(), precision == "int8")
    encoder = load_encoder(spec, cache_folder(), Runtime("cpu", precision))
    return lambda documents: encoder.encode(documents, lambda _: None)


def time_encoders(records: list[str]) -> None:
    documents = [list(map(readable, json.loads(record)["tokens"])) for record in records]
    encoders = {"plain fp32 loop": plain_loop()} | {f"kpe, {name}": kpe_encoder(name) for name in PRECISIONS}
    seconds = Counter()
    # In turns, so that a slow spell of the machine falls on all alike.
    for turn in range(ROUNDS):
        for name, encode in encoders.items():
            started = time.perf_counter()
            encode(documents[turn::ROUNDS])
            seconds[name] += time.perf_counter() - started
    for name, spent in seconds.items():
        print(
            f"{name}: {len(documents) / spent:.1f} documents a second, {seconds['plain fp32 loop'] / spent:.2f} times"
        )


def compare_f1(records: list[str]) -> None:
    for precision in PRECISIONS:
        with tempfile.TemporaryDirectory() as empty_cache:
            started = time.perf_counter()
            options = ("--model", f"{RUN}.1", "--device", "cpu", "--precision", precision, "--cache", empty_cache)
            tagged = kpe("tag", *options, stdin="".join(records))
            spent = time.perf_counter() - started
        f1 = json.loads(kpe("eval", "--json", stdin=tagged))["span"]["f1"]
        print(f"kpe tag, {precision}: span F1 {f1:.4f} on {len(records)} dev abstracts, in {spent:.0f} s")


def time_training() -> None:
    with tempfile.TemporaryDirectory() as model:
        started = time.perf_counter()
        kpe("train", f"{RUN}.jsonl", "--out", model, "--device", "cpu")
        print(f"kpe train on cached Inspec: {time.perf_counter() - started:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timed", type=int, default=90, help="how many dev abstracts the encoders are timed on")
    parser.add_argument("--scored", type=int, default=500, help="how many F1 is compared on")
    arguments = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    runtime = Runtime("cpu")
    has_bf16 = runtime.encoder_dtype(runtime.start()) == torch.bfloat16
    print(f"{torch.get_num_threads()} threads; bf16 in hardware: {has_bf16}; VNNI: {runtime.uses_int8(True)}")
    records = kpe("convert", "inspec-bio", "--split", "dev").splitlines(keepends=True)
    time_encoders(records[: arguments.timed])
    compare_f1(records[: arguments.scored])
    time_training()


if __name__ == "__main__":
    main()
