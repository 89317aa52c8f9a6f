"""These run only where there is a CUDA GPU."""

import pytest
import torch

from support import assert_alike, kpe

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA GPU here")


@pytest.mark.parametrize("precision", ["auto", "fp32", "fp16"])
def test_a_gpu_tags_as_a_cpu_does(model, converted, tmp_path, precision):
    command = ["tag", "--model", model, "--cache", tmp_path, "--top", 2]
    on_gpu = kpe(*command, "--device", "cuda", "--precision", precision, stdin=converted).records
    assert_alike(on_gpu, kpe(*command, "--device", "cpu", "--precision", "fp32", stdin=converted).records)


@pytest.mark.parametrize(
    "options", [[], ["--precision", "bf16"], ["--encoder", "tiny", "--fine-tune", 2, "--hidden", 32]]
)
def test_what_a_gpu_embeds_and_trains_works_on_a_cpu(converted, tmp_path, options):
    cache, quick = ["--cache", tmp_path / "cache"], ["--epochs", 25, "--batch-size", 2, "--learning-rate", 0.005]
    embedded = kpe("embed", "--model", "tiny", "--device", "cuda", *cache, stdin=converted).out
    kpe("train", "--out", tmp_path / "model", "--device", "cuda", *cache, *quick, *options, stdin=embedded)
    tagged = kpe("tag", "--model", tmp_path / "model", "--device", "cpu", *cache, stdin=embedded).out
    assert kpe("eval", "--json", "--split", "train", stdin=tagged).record["span"]["f1"] > 0.8
