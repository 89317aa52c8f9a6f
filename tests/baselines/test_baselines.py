import math

import numpy as np
import pytest

from kpe_cli.baselines.baseline import METHODS
from kpe_cli.baselines.discretize import cut_points

from support import awkward_cases, failure, kpe, lines, mentions


def test_a_run_of_content_words_scores_the_sum_of_their_tf_idf():
    first = kpe(
        "baseline", "tfidf", stdin=lines({"text": "Deep nets and the trees of nets"}, {"text": "trees"})
    ).records[0]
    rare = math.log(3 / 2) + 1
    scores = {phrase["text"]: phrase["score"] for phrase in first["predicted"]}
    assert scores == pytest.approx({"Deep nets": 3 * rare, "nets": 2 * rare, "trees": 1}, abs=1e-4)
    assert list(scores) == ["Deep nets", "nets", "trees"]


def test_parts_of_speech_pick_the_candidates_where_there_are_any():
    record = {"tokens": ["nets", "beat", "old", "trees"], "features": {"pos": ["NOUN", "VERB", "ADJ", "NOUN"]}}
    assert set(mentions(kpe("baseline", "tfidf", stdin=lines(record)).record, "predicted")) == {"nets", "old trees"}


def test_the_idf_can_come_from_training_records(tmp_path):
    (tmp_path / "train.jsonl").write_text(lines({"text": "nets"}, {"text": "trees", "split": "test"}))
    record = kpe("baseline", "tfidf", "--text", "nets or trees", "--train", tmp_path / "train.jsonl", "--top", 1).record
    assert list(mentions(record, "predicted")) == ["trees"]


def test_arabic_candidates_are_ngrams_between_stop_words():
    record = kpe(
        "baseline", "tfidf", "--text", "تنمو الطاقة الشمسية في مصر وهي بالطاقة الشمسية غنية", "--top", 1
    ).record
    assert mentions(record, "predicted") == {"الطاقة الشمسية": ["الطاقة الشمسية", "بالطاقة الشمسية"]}


def ranking(method, text, *options):
    record = kpe("baseline", method, "--text", text, *options).record
    return {phrase["text"]: phrase["score"] for phrase in record["predicted"]}


def test_textrank_keeps_the_best_words_and_joins_neighbours():
    # A star with three points: the centre c and each point p satisfy c = 0.15 + 0.85 * 3p and p = 0.15 + 0.85 * c / 3.
    text, centre = "red nets, big nets, old nets", (0.15 + 0.85 * 0.45) / (1 - 0.85**2)
    assert ranking("textrank", text, "--keyword-share", 0.25) == pytest.approx({"nets": centre}, abs=1e-3)
    assert ranking("textrank", text, "--keyword-share", 1)["big nets"] == pytest.approx(
        centre + (4 - centre) / 3, abs=1e-3
    )


def test_singlerank_links_words_up_to_nine_tokens_apart():
    near, far = (ranking("singlerank", f"deep nets {'of ' * gap} trees")["trees"] for gap in (8, 9))
    assert far < 0.3 < near


def test_sgrank_drops_what_occurs_only_inside_longer_phrases_and_favours_the_early():
    assert list(ranking("sgrank", "sparse coding of deep trees and of old stones")) == [
        "sparse coding",
        "deep trees",
        "old stones",
    ]


def test_kea_learns_what_marks_a_keyphrase_and_drops_its_parts(tmp_path):
    def text(number):
        return f"key{number} word{number}, x{number}, y{number}, key{number} word{number}"

    records = lines(*({"text": text(number), "keywords": f"key{number} word{number}"} for number in range(30)))
    kpe("convert", "jsonl", "--out", tmp_path / "train.jsonl", stdin=records)
    scores = ranking("kea", text(99), "--train", tmp_path / "train.jsonl")
    assert scores["key99 word99"] > 5 * scores["y99"]
    assert "word99" not in scores
    assert "needs --train" in failure("baseline", "kea", "--text", "a", code=2)


def test_intervals_are_cut_only_where_the_labels_change():
    values = np.arange(60.0)
    assert cut_points(values, (values >= 20) & (values < 40)) == [19.5, 39.5]
    assert cut_points(values, values % 2 == 0) == []


@pytest.mark.parametrize("method", METHODS)
def test_every_method_takes_the_awkward_cases_in_both_languages(method, converted, tmp_path):
    (tmp_path / "train.jsonl").write_text(converted)
    training = ["--train", tmp_path / "train.jsonl"] if method == "kea" else []
    outcome = kpe("baseline", method, *training, stdin=lines(*awkward_cases().values()))
    found = {record["id"]: mentions(record, "predicted") for record in outcome.records}
    assert (bool(found["empty"]), bool(found["long-word"]), bool(found["ar-tatweel"])) == (False, True, True)
    assert all(text in spans for phrases in found.values() for text, spans in phrases.items())
