import json
import os
import subprocess

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from kpe_cli.features.columns import FeatureColumns
from kpe_cli.features.featurize import add_features

from support import FIXTURES, PROGRAM, document, failure, kpe, lines


def test_every_default_feature():
    assert kpe("featurize", stdin=lines({"text": "Deep nets win. We like deep NET"})).record["features"] == {
        "tfidf": [2, 2, 1, 1, 1, 1, 2, 2],
        "first": [0, 1, 2, 3, 4, 5, 0, 1],
        "sentence": [0, 0, 0, 0, 1, 1, 0, 0],
        "position": [0, 1, 2, 3, 4, 5, 6, 7],
        "bigram": [2, 1, 1, 1, 1, 1, 2, 0],
        "trigram": [1, 1, 1, 1, 1, 1, 0, 0],
        "capitals": [1, 0, 0, 0, 1, 0, 0, 2],
    }


def test_a_subset_or_none_can_be_chosen():
    source = lines({"text": "one"})
    assert list(kpe("featurize", "--features", "first,tfidf", stdin=source).record["features"]) == ["tfidf", "first"]
    assert kpe("featurize", "--features", "none", stdin=source).record["features"] == {}
    assert "unknown feature 'tf'" in failure("featurize", "--features", "tf", stdin=source, code=2)


def test_raw_tfidf_is_scikit_learns():
    texts = ["red red green", "green blue", "red blue blue blue pink"]
    documents = list(map(document, texts))
    for item in documents:
        add_features(item, ["tfidf"])
    vectorizer = TfidfVectorizer().fit(texts)
    expected = vectorizer.transform(texts[2:]).toarray()[0, [vectorizer.vocabulary_[word] for word in texts[2].split()]]
    assert np.allclose(FeatureColumns.fit(documents, ["tfidf"], raw=True).of(documents[2])[:, 0], expected)


def test_parts_of_speech_are_one_hot_over_the_training_tag_set():
    seen, new = document("a b"), document("c d")
    seen.features, new.features = {"pos": ["VERB", "NOUN"]}, {"pos": ["VERB", "X"]}
    assert FeatureColumns.fit([seen], ["pos"], raw=False).of(new).tolist() == [[0, 1], [0, 0]]


def test_camel_tools_tags_arabic_from_a_local_folder_without_a_catalogue(tmp_path):
    done = subprocess.run(
        [*PROGRAM, "featurize", "--features", "pos", "--pos-tagger", f"camel:{FIXTURES / 'camel'}"],
        input=lines({"text": "كَتَبَ الطالب في ذهب زيد BERT 12 ّ ."}).encode(),
        env=os.environ | {"CAMELTOOLS_DATA": str(tmp_path), "HOME": str(tmp_path)},
        capture_output=True,
    )
    assert done.stderr == b""
    # The database alone would take ذهب for a verb; the MLE table says noun.
    expected = "verb noun prep noun noun_prop foreign digit unknown punc"
    assert json.loads(done.stdout)["features"]["pos"] == expected.split()
    assert not list(tmp_path.rglob("*.json"))


def test_missing_camel_data_is_named_with_the_command_that_fetches_it(tmp_path, monkeypatch):
    monkeypatch.setenv("CAMELTOOLS_DATA", str(tmp_path))
    message = failure("featurize", "--features", "pos", stdin=lines({"text": "كتب الطالب"}))
    assert "camel_data -i disambig-mle-calima-msa-r13" in message
