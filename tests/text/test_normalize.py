import pytest

from kpe_cli.text.normalize import PROFILES, readable, term
from kpe_cli.text.stem import stem


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("-LRB-", "("),
        ("classiﬁer", "classifier"),
        ("𝑥-ray", "x-ray"),
        ("\u200e\xad", ""),
        ("تَعَلُّمُ", "تعلم"),
        ("الشبكـــات", "الشبكات"),
        ("ﻛﺘﺎﺏ", "كتاب"),
        ("الآلة", "الآلة"),
    ],
)
def test_a_model_reads_words_without_their_typography(written, read):
    assert readable(written) == read


@pytest.mark.parametrize(
    "variants",
    [
        "network Networks NETWORKS",
        "query queries",
        "class classes",
        "cache caches",
        "GPU GPUs",
        "movie movies",
        "الطاقة بالطاقة والطاقه للطاقة",
        "إحصاء احصاء",
    ],
)
def test_variants_are_one_term(variants):
    assert len(set(map(term, variants.split()))) == 1


@pytest.mark.parametrize("word", ["analysis", "corpus", "loss", "gas", "والد"])
def test_lookalikes_of_plurals_and_clitics_are_left_alone(word):
    assert term(word) == word


def test_the_papers_profile_unifies_alef_and_kaf_and_hides_numbers():
    assert list(map(PROFILES["alharbi"].form, ["إلى", "الآلة", "کتاب", "٢٠٢٢", "3.5"])) == [
        "الى", "الالة", "كتاب", "رقم", "رقم",
    ]  # fmt: skip


def test_stems_are_those_of_semeval_and_isri():
    assert list(map(stem, ["methodology", "discovery", "as", "المكتبات"])) == ["methodolog", "discoveri", "as", "كتب"]
