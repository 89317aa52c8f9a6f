import pytest

from support import failure, kpe, lines


def run(right, *options):
    record = {"text": "a b", "gold": [{"text": "a"}], "predicted": [{"text": "a" if right else "b"}]}
    return kpe("eval", "--json", "--system", "a_b|c", *options, stdin=lines(record)).out


@pytest.mark.parametrize(
    ("form", "row"),
    [
        ("text", "a_b|c   0.500 ± 0.707 (2)  1.000"),
        ("markdown", r"| a\_b\|c | 0.500 ± 0.707 (2) | 1.000 |"),
        ("latex", r"a\_b|c & 0.500 $\pm$ 0.707 (2) & 1.000 \\"),
        ("json", '"data":"x","runs":2,"mean":0.5,"deviation":0.707'),
    ],
)
def test_seeds_are_averaged_in_every_format(form, row):
    runs = run(True, "--data", "x") + run(False, "--data", "x") + run(True, "--data", "y")
    assert row in kpe("table", "--metric", "phrase", "--format", form, stdin=runs).out


def test_runs_scored_differently_are_not_averaged():
    assert "differ in match" in failure("table", stdin=run(True) + run(True, "--stem"))
    assert "no score 'phrase@5'; it has span" in failure("table", "--metric", "phrase@5", stdin=run(True))


def test_fitted_thresholds_may_differ_but_not_the_kind_of_cut():
    def cut_at(cut):
        return kpe(
            "eval", "--json", stdin=lines({"text": "a", "gold": [], "predicted": [], "tagger": {"cut": cut}})
        ).out

    assert "(2)" in kpe("table", stdin=cut_at("threshold=0.3") + cut_at("threshold=0.31")).out
    assert "differ in cut" in failure("table", stdin=cut_at("top=1") + cut_at("top=10"))
