from support import kpe, lines


def test_figures_by_split_and_a_warning_of_leaked_texts():
    source = lines(
        {"split": "train", "text": "Deep nets beat deep nets.", "keywords": "deep nets;beat;trees"},
        {"split": "train", "text": "Nothing", "keywords": ""},
        {"id": "leak", "split": "test", "text": "deep nets  beat deep nets", "keywords": "nets"},
    )
    outcome = kpe("stats", "--json", stdin=kpe("convert", "jsonl", stdin=source).out)
    assert outcome.record["splits"]["train"] == {
        "documents": 2, "phrases": 3, "present_phrases": 2, "spans": 3, "mean_spans": 1.5, "max_span_tokens": 2,
        "mean_span_tokens": 5 / 3, "mean_tokens": 3.5, "max_tokens": 6, "min_tokens": 1,
    }  # fmt: skip
    assert "1 test texts are also in train: leak" in outcome.err
