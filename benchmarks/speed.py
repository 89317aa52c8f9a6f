"""Time embedding against a plain loop, and training on cached Inspec. Run it on a quiet machine.

Reads what benchmarks/accuracy.sh left under $RUNS.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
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
RUNS = Path(os.environ.get("RUNS", "runs"))


def kpe(*arguments: object, stdin: str = "") -> str:
    return subprocess.check_output(["kpe", *map(str, arguments)], input=stdin, text=True, stderr=subprocess.DEVNULL)


def plain_loop_seconds(documents: list[list[str]]) -> float:
    tokenizer = transformers.AutoTokenizer.from_pretrained(locate(ENCODER))
    model = transformers.AutoModel.from_pretrained(locate(ENCODER), dtype=torch.float32).eval()
    started = time.perf_counter()
    with torch.inference_mode():
        for words in documents:
            inputs = tokenizer(words, is_split_into_words=True, truncation=True, return_tensors="pt")
            model(**inputs, output_hidden_states=True)
    return time.perf_counter() - started


def encoder_seconds(documents: list[list[str]], precision: str) -> float:
    spec = EncoderSpec.resolve(ENCODER, "upper", "mean", DEFAULT_WINDOW, cache_folder())
    encoder = load_encoder(spec, cache_folder(), Runtime("cpu", precision))
    started = time.perf_counter()
    encoder.encode(documents, lambda _: None)
    return time.perf_counter() - started


def span_f1(records: str, precision: str) -> float:
    with tempfile.TemporaryDirectory() as empty_cache:
        options = ("--model", RUNS / "inspec-bio.1", "--precision", precision, "--cache", empty_cache)
        return json.loads(kpe("eval", "--json", stdin=kpe("tag", *options, stdin=records)))["span"]["f1"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100, help="how many dev abstracts to use")
    parser.add_argument("--compare-bf16", action="store_true", help="compare F1 even where bf16 is emulated")
    arguments = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    runtime = Runtime("cpu")
    has_bf16 = runtime.encoder_dtype(runtime.start()) == torch.bfloat16
    print(f"{torch.get_num_threads()} threads; bf16 in hardware: {has_bf16}")

    records = kpe("convert", "inspec-bio", "--split", "dev").splitlines(keepends=True)[: arguments.documents]
    documents = [list(map(readable, json.loads(record)["tokens"])) for record in records]
    plain, ours = plain_loop_seconds(documents), encoder_seconds(documents, "auto")
    print(f"plain fp32 loop: {len(documents) / plain:.2f} documents a second")
    print(f"kpe's encoder: {len(documents) / ours:.2f} documents a second, {plain / ours:.2f} times as fast")
    if has_bf16 or arguments.compare_bf16:
        for precision in ("fp32", "bf16"):
            print(f"span F1 with {precision} vectors: {span_f1(''.join(records), precision):.4f}")

    with tempfile.TemporaryDirectory() as model:
        started = time.perf_counter()
        kpe("train", RUNS / "inspec-bio.jsonl", "--out", model, "--device", "cpu")
        print(f"kpe train on cached Inspec: {time.perf_counter() - started:.0f} s")


if __name__ == "__main__":
    main()
