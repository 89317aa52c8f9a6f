"""Built-in models under published protocols. Name the models, or none for all of English.

KP20K is as in corpora.sh. Each model gives the style that suits the set's labels: authors' keywords, or DUC's terms.
"""

import os
import sys
from pathlib import Path

from measure import row, run
from wide_scores import evaluated, records, tagged

STYLES = {"nus-512": "keywords", "krapivin-512": "keywords", "duc-news": "terms"}


def under_promptrank(model: str, name: str) -> list[float]:
    predictions = tagged(records(name, "test"), model, "--top", 15, "--style", STYLES[name])
    return [evaluated(predictions, "--protocol", "promptrank")["phrase@10"]["f1"]]


def under_chan(model: str) -> list[float]:
    """F1@5 of the top five, and F1@M of the list that stops at the model's threshold."""
    files = (Path(os.environ["KP20K"], f"valid_{side}.txt") for side in ("src", "trg"))
    given = run("kpe", "convert", "src-trg", *files).output
    return [
        evaluated(tagged(given, model, "--style", "keywords", *cut), "--protocol", "chan")[metric]["f1"]
        for metric, cut in (("phrase@5", ["--top", 10]), ("phrase@M", []))
    ]


if __name__ == "__main__":
    row("model", *STYLES, "KP20k, F1@5", "F1@M")
    for model in sys.argv[1:] or ("en-small", "en-fast", "en"):
        scores = [score for name in STYLES for score in under_promptrank(model, name)] + under_chan(model)
        row(model, *(f"{score:.3f}" for score in scores))
