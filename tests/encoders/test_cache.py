import os
import shutil

import numpy as np
import pytest

from kpe_cli.encoders.cache import VectorCache
from kpe_cli.encoders.locate import locate
from kpe_cli.encoders.transformer import TransformerEncoder
from kpe_cli.runtime import cores_given

from support import failure, imports_of, kpe, lines


def key(*arguments, text="a text"):
    return kpe("embed", *arguments, stdin=lines({"text": text})).record["vectors"][0]["key"]


def test_a_fully_cached_run_never_imports_torch(embedded, converted):
    assert not {"torch", "transformers"} & imports_of("embed", "--model", "tiny", stdin=converted)


def test_only_what_is_missing_is_computed(tmp_path, monkeypatch):
    kpe("embed", "--model", "tiny", "--cache", tmp_path, stdin=lines({"text": "one"}))
    computed, encode = [], TransformerEncoder.encode
    monkeypatch.setattr(
        TransformerEncoder,
        "encode",
        lambda self, words, advance: computed.extend(words) or encode(self, words, advance),
    )
    kpe(
        "embed",
        "--model",
        "tiny",
        "--cache",
        tmp_path,
        stdin=lines(*({"text": text} for text in ("one", "two", "two"))),
    )
    assert computed == [["two"]]


def test_the_key_holds_all_that_shapes_vectors_and_nothing_else():
    shaping = [(), ("--layers", "last"), ("--pool", "first"), ("--window", 64)]
    keys = [key("--model", "tiny", *options) for options in shaping] + [key("--model", "tiny", text="other")]
    assert len(set(keys)) == len(keys)
    assert key("--model", "tiny", "--precision", "bf16", "--layers", "2-4", text="a\ntext") == keys[0]


def test_new_weights_under_an_old_name_get_new_keys(tmp_path, monkeypatch):
    monkeypatch.setattr("kpe_cli.encoders.spec._QUICK_TO_HASH", 0)
    weights = shutil.copytree(locate("tiny"), tmp_path / "encoder") / "model.safetensors"
    before, status = key("--model", weights.parent), weights.stat()
    assert before == key("--model", "tiny")
    weights.write_bytes(weights.read_bytes()[:-2] + b"\0\0")
    os.utime(weights, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert key("--model", weights.parent) != before


def test_embedding_again_stacks_other_vectors_and_replaces_the_same(embedded):
    assert kpe("embed", "--model", "tiny", stdin=embedded).out == embedded
    stacked = kpe("embed", "--model", "tiny", "--layers", "0", stdin=embedded).records[0]
    assert [reference["layers"] for reference in stacked["vectors"]] == ["2-4", "0"]


@pytest.mark.parametrize(("harm", "state"), [(os.unlink, "missing"), (lambda path: os.truncate(path, 200), "damaged")])
def test_a_lost_shard_is_named_and_embed_restores_it(tmp_path, converted, model, harm, state):
    embedded = kpe("embed", "--model", "tiny", "--cache", tmp_path, stdin=converted).out
    [shard] = (path for path in tmp_path.rglob("*.npy") if "index" not in path.name)
    harm(shard)
    assert f"{shard} is {state}" in failure("tag", "--model", model, "--cache", tmp_path, stdin=embedded)
    assert f"{shard} is {state}" in failure("train", "--out", tmp_path / "model", "--cache", tmp_path, stdin=embedded)
    kpe("embed", "--model", "tiny", "--cache", tmp_path, stdin=embedded)
    assert kpe("tag", "--model", model, "--cache", tmp_path, stdin=embedded).records[0]["predicted"]


def test_a_reader_sees_what_other_writers_add_later(tmp_path):
    reader = VectorCache(tmp_path, "f")
    keys = [f"{number * 7 % 10}" * 32 for number in range(10)]
    for number, name in enumerate(keys):
        VectorCache(tmp_path, "f").add({name: np.full((number, 2), number, np.float16)})
        assert reader.get(name).shape == (number, 2)
    assert [reader.get(name).sum() for name in keys] == [2 * number**2 for number in range(10)]


def test_threads_follow_the_job_not_the_node(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "4")
    assert cores_given() == 4
