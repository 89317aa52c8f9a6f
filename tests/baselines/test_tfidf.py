import math

import pytest

from support import kpe, lines, mentions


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
