"""Every expected figure here is worked by hand from the published programs' rules."""

import pytest

from support import failure, kpe, lines


def record(text, gold, predicted):
    return {"text": text, "lang": "en", "gold": [{"text": phrase} for phrase in gold], "predicted": predicted}


def scores(protocol, *records, options=()):
    return kpe("eval", "--json", "--protocol", protocol, *options, stdin=lines(*records)).record


def counts(protocol, metric, *records, options=()):
    found = scores(protocol, *records, options=options)[metric]
    return found["correct"], found["predicted"], found["gold"]


CORPUS = [
    record(
        "Neural networks\n\nWe train neural networks for real-time parsing.",
        ["neural networks", "neural network", "real time parsing", "deep learning"],
        ["neural network", "neural networks", "deep learning", "real-time parsing", "train"],
    ),
    record("Graph cuts and flows", ["graph cuts", "flows"], ["graph cuts"]),
    record("Nothing of note", ["optics"], ["note"]),
]


def f1(precision, recall):
    return 2 * precision * recall / (precision + recall)


@pytest.mark.parametrize(
    ("protocol", "expected"),
    [
        # Padded to five, the three texts have precision 2/5, 1/5 and 0, and recall 1, 1/2 and 0.
        ("chan", f1(3 / 5 / 3, 3 / 2 / 3)),
        # The first has two of three guesses right, and three gold phrases, as its repeat stays.
        ("meng", (f1(2 / 3, 2 / 3) + f1(1, 1 / 2) + 0) / 3),
        # Both spellings of the networks score, and so does the absent phrase; the hyphenated one does not.
        ("promptrank", f1(4 / 7, 4 / 7)),
    ],
)
def test_one_corpus_tells_the_three_apart(protocol, expected):
    result = scores(protocol, *CORPUS)
    assert result["phrase@5"]["f1"] == pytest.approx(expected)
    assert {"phrase@10", "phrase@M"} <= result.keys()
    assert f"protocol:{protocol}|" in result["signature"]


def test_absent_phrases_are_scored_apart_unless_all_gold_is_asked_for():
    assert counts("chan", "absent@M", *CORPUS) == counts("meng", "absent@M", *CORPUS) == (1, 1, 2)
    assert counts("chan", "phrase@M", *CORPUS) == (3, 5, 4)
    assert counts("chan", "phrase@M", *CORPUS, options=["--all-gold"]) == (4, 6, 6)
    assert "absent" not in scores("promptrank", *CORPUS)


@pytest.mark.parametrize(
    ("text", "gold", "guess", "chan", "meng", "promptrank"),
    [
        ("Windows 95 and Windows 98", "windows 95", "Windows 98", (1, 1, 1), (0, 1, 1), (0, 1, 1)),
        ("C++ and C", "c++", "C", (1, 1, 1), (0, 1, 1), (0, 1, 1)),
        ("random fields", "random fields (RF)", "random fields", (1, 1, 1), (0, 1, 0), (0, 1, 1)),
        ("red, green", "red, green", "red, green", (0, 0, 1), (0, 0, 1), (1, 1, 1)),
        ("web 2.0 sites", "web 2.0", "web 2.0", (1, 1, 1), (0, 0, 1), (1, 1, 1)),
        ("Graph\n\nCuts", "graph cuts", "graph cuts", (0, 0, 0), (0, 0, 0), (1, 1, 1)),
        ("the skies", "sky", "skies", (1, 1, 1), (1, 1, 1), (1, 1, 1)),
        ("a network", "net", "net", (0, 0, 0), (0, 0, 0), (1, 1, 1)),
    ],
)
def test_tokens_presence_and_invalid_guesses(text, gold, guess, chan, meng, promptrank):
    found = [counts(name, "phrase", record(text, [gold], [guess])) for name in ("chan", "meng", "promptrank")]
    assert found == [chan, meng, promptrank]


def test_promptrank_moves_a_repeat_to_the_end_of_the_list_and_counts_it():
    repeated = record("a", ["b"], ["a", "A", "b"])
    assert counts("promptrank", "phrase@2", repeated, options=["--at", 2]) == (1, 2, 1)
    assert counts("promptrank", "phrase@5", repeated) == (1, 3, 1)


def test_stemmed_gold_is_not_stemmed_again():
    stemmed = record("a database", [], ["databases"]) | {"gold": [{"text": "databas", "stemmed": True}]}
    assert {counts(name, "phrase", stemmed) for name in ("chan", "meng", "promptrank")} == {(1, 1, 1)}


def test_a_protocol_takes_no_rule_from_the_user_and_warns_of_another_language():
    assert "leave those options out" in failure("eval", "--protocol", "meng", "--pad", code=2)
    arabic = record("كتاب", ["كتاب"], ["كتاب"]) | {"lang": "ar"}
    assert "made for English" in kpe("eval", "--protocol", "chan", stdin=lines(arabic)).err


@pytest.mark.parametrize("protocol", ["chan", "meng"])
def test_an_answer_with_two_spellings_scores_once_and_an_unknown_word_is_no_guess(protocol):
    given = record("Graph cuts", [], ["<unk> cuts", "graph cuts", "cuts"])
    given["gold"] = [{"text": "graph cuts", "variants": ["cuts"]}]
    assert counts(protocol, "phrase", given) == (1, 2, 1)
    assert "absent" not in scores(protocol, given)
