"""Published ways of scoring phrases, each as its authors' program does it. docs/scoring.md names the sources."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import cast

from kpe_cli.records.document import Document, Phrase
from kpe_cli.scoring.counts import Counts, ranked_counts, span_counts
from kpe_cli.scoring.rules import ALL_PREDICTED, AS_MANY_AS_GOLD, Average, Rules
from kpe_cli.text.matching import Key
from kpe_cli.text.normalize import REMEMBERED_WORDS

Tokenizer = Callable[[str], list[str]]

# Stands in for CoreNLP, which Chan's program runs on the few characters that it keeps.
_CHAN_TOKEN = re.compile(r"<[a-z]+>|(?:[a-z]\.){2,}|\d*(?:[.,]\d+)+(?!\w)|'s\b|\w+(?:\.\w+)*|[<>,().'%]", re.ASCII)
_MENG_TOKEN = re.compile(r"<unk>|[a-z0-9#&+*]+|[_<>,().']")
_IN_BRACKETS = re.compile(r"\(.*?\)")
_INVALID_TOKENS = frozenset([",", ".", "<unk>"])


def _chan_tokens(text: str) -> list[str]:
    tokens = _CHAN_TOKEN.findall(text.lower().encode("ascii", "ignore").decode())
    return ["<digit>" if token.isdecimal() else token for token in tokens]


def _chan_gold_tokens(text: str) -> list[str]:
    return _chan_tokens(_IN_BRACKETS.sub("", text)) or _chan_tokens(text.strip("() "))


def _meng_tokens(text: str) -> list[str]:
    return _MENG_TOKEN.findall(text.lower())


def _between_spaces(text: str) -> list[str]:
    return text.lower().split()


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    # All three use NLTK's own variant, where kpe's --stem uses Porter's.
    return cast(Callable[[str], str], lru_cache(REMEMBERED_WORDS)(PorterStemmer().stem))


def _stems(tokens: Iterable[str]) -> Key:
    return tuple(map(_stemmer(), tokens))


def _answers(document: Document, tokens: Tokenizer) -> list[frozenset[Key]]:
    """For each gold phrase, the keys of its spellings."""

    def keys(phrase: Phrase) -> frozenset[Key]:
        return frozenset((tuple if phrase.stemmed else _stems)(tokens(text)) for text in phrase.spellings) - {()}

    return [answer for phrase in document.gold or () if (answer := keys(phrase))]


def _scores(guesses: Sequence[Key], answers: Sequence[frozenset[Key]], rules: Rules, name: str) -> dict[str, Counts]:
    """An answer scores once, however many of its spellings are guessed."""
    unfound, hits = list(answers), []
    for guess in guesses:
        remaining = [answer for answer in unfound if guess not in answer]
        hits.append(len(remaining) < len(unfound))
        unfound = remaining
    return ranked_counts(hits, len(answers), rules, name)


def _present_and_absent(
    document: Document, tokens: Tokenizer, answers: Sequence[frozenset[Key]], rules: Rules
) -> dict[str, Counts]:
    """What Chan's program and Meng's share."""
    # Both put a stop between the title and the abstract.
    text = " ".join(("", *_stems(tokens(document.text.replace("\n\n", " . ", 1))), ""))

    def occurs(key: Key) -> bool:
        return f" {' '.join(key)} " in text

    listed = dict.fromkeys(_stems(tokens(phrase.text)) for phrase in document.predicted or ())
    guesses = [key for key in listed if key and _INVALID_TOKENS.isdisjoint(key)]
    counts: dict[str, Counts] = {}
    for name, present in (("phrase", True), ("absent", False)):
        own_answers = [answer for answer in answers if any(map(occurs, answer)) == present]
        counts |= _scores([key for key in guesses if occurs(key) == present], own_answers, rules, name)
    return counts | (_scores(guesses, answers, rules, "phrase") if rules.all_gold else {})


def _chan(document: Document, rules: Rules) -> dict[str, Counts]:
    answers = list(dict.fromkeys(_answers(document, _chan_gold_tokens)))
    return _present_and_absent(document, _chan_tokens, answers, rules)


def _meng(document: Document, rules: Rules) -> dict[str, Counts]:
    return _present_and_absent(document, _meng_tokens, _answers(document, _meng_tokens), rules)


def _promptrank(document: Document, rules: Rules) -> dict[str, Counts]:
    """Only identical guesses are merged, so two with one stem both score. Repeats still count as predictions."""
    listed = [phrase.text.lower() for phrase in document.predicted or ()]
    answers = _answers(document, _between_spaces)
    known = frozenset().union(*answers)
    hits = [_stems(text.split()) in known for text in dict.fromkeys(listed)]
    return ranked_counts(hits + [False] * (len(listed) - len(hits)), len(answers), rules, "phrase")


@dataclass(frozen=True)
class Protocol:
    count_phrases: Callable[[Document, Rules], dict[str, Counts]]
    average: Average
    cutoffs: Sequence[str]
    pad: bool = False
    all_gold: bool = False

    def count(self, document: Document, rules: Rules) -> dict[str, Counts]:
        return span_counts(document) | self.count_phrases(document, rules)


PROTOCOLS = {
    "chan": Protocol(_chan, "f1-of-means", ("5", "10", ALL_PREDICTED), pad=True),
    "meng": Protocol(_meng, "mean-f1", ("5", "10", AS_MANY_AS_GOLD, ALL_PREDICTED)),
    "promptrank": Protocol(_promptrank, "micro", ("5", "10", "15", ALL_PREDICTED), all_gold=True),
}


def protocol_rules(name: str, all_gold: bool, cutoffs: Sequence[str]) -> Rules:
    protocol = PROTOCOLS[name]
    return Rules(True, all_gold or protocol.all_gold, protocol.average, protocol.pad, cutoffs or protocol.cutoffs, name)
