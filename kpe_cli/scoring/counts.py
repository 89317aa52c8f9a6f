"""One document's correct, predicted and gold counts under each metric."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

from kpe_cli.records.document import Document, Phrase, distinct_spans
from kpe_cli.records.gold import locate_phrases
from kpe_cli.scoring.rules import ALL_PREDICTED, AS_MANY_AS_GOLD, Rules
from kpe_cli.text.languages.language import Language
from kpe_cli.text.matching import Key, phrase_key, phrase_readings


class Counts(NamedTuple):
    correct: int
    predicted: int
    gold: int


@dataclass(frozen=True)
class _Matcher:
    language: Language
    stemmed: bool

    def readings(self, guess: str) -> list[Key]:
        return phrase_readings(guess, self.language, self.stemmed)

    def key(self, text: str, answer: Phrase) -> Key:
        return phrase_key(text, self.language, self.stemmed and not answer.stemmed)

    def keys(self, answer: Phrase) -> list[Key]:
        return [self.key(spelling, answer) for spelling in answer.spellings]

    def words(self, text: str) -> list[str]:
        tokens = (text[start:end] for start, end in self.language.tokenizer.offsets(text))
        return [token for token in tokens if any(map(str.isalnum, token))]


def needs_stems(document: Document) -> bool:
    """Gold that exists only stemmed can be compared in no other way."""
    return any(phrase.stemmed for phrase in document.gold or ())


def count_document(document: Document, rules: Rules) -> dict[str, Counts]:
    matcher = _Matcher(document.language, rules.stem or needs_stems(document))
    gold, predicted = document.gold or [], document.predicted or []
    present_gold, absent_gold = (_distinct(side, matcher) for side in _by_presence(document, gold, rules.stem))
    answers = _distinct(gold, matcher) if rules.all_gold else present_gold
    # Whatever matches present gold is present, however that gold was found.
    known = {key for answer in present_gold for key in matcher.keys(answer)}
    doubtful = [phrase for phrase in predicted if not phrase.spans and known.isdisjoint(matcher.readings(phrase.text))]
    absent = _by_presence(document, doubtful, matcher.stemmed)[1]
    if not rules.all_gold:
        absent_texts = {phrase.text for phrase in absent}
        predicted = [phrase for phrase in predicted if phrase.text not in absent_texts]
    ranked = ranked_counts(_hits(predicted, answers, matcher), len(answers), rules, "phrase")
    return (
        span_counts(document)
        | {"phrase": ranked.pop("phrase"), "keyword": _keyword_counts(predicted, answers, matcher)}
        | ranked
        | ranked_counts(_hits(absent, absent_gold, matcher), len(absent_gold), rules, "absent")
    )


def span_counts(document: Document) -> dict[str, Counts]:
    sides = document.predicted or [], document.gold or []
    return {
        "span": _overlap(*map(distinct_spans, sides)),
        "typed_span": _overlap(*({item for phrase in side for item in phrase.typed_spans()} for side in sides)),
    }


def ranked_counts(hits: Sequence[bool], gold: int, rules: Rules, name: str) -> dict[str, Counts]:
    """Of the whole list, and at each cut-off."""
    counts = {name: Counts(sum(hits), len(hits), gold)}
    for cutoff in rules.cutoffs:
        size = len(hits) if cutoff == ALL_PREDICTED else gold if cutoff == AS_MANY_AS_GOLD else int(cutoff)
        counts[f"{name}@{cutoff}"] = Counts(sum(hits[:size]), size if rules.pad else min(size, len(hits)), gold)
    return counts


def _overlap(predicted: Set[object], gold: Set[object]) -> Counts:
    return Counts(len(predicted & gold), len(predicted), len(gold))


def _by_presence(document: Document, phrases: Iterable[Phrase], by_stem: bool) -> tuple[list[Phrase], list[Phrase]]:
    """The present and the absent. Where matching is by stem, so is presence. One that does not say is looked for."""
    copies = [replace(phrase) for phrase in phrases]
    if doubtful := [phrase for phrase in copies if not phrase.is_present and (by_stem or phrase.present is None)]:
        locate_phrases(document, doubtful, by_stem)
    return [phrase for phrase in copies if phrase.is_present], [phrase for phrase in copies if not phrase.is_present]


def _distinct(gold: Iterable[Phrase], matcher: _Matcher) -> list[Phrase]:
    first: dict[frozenset[Key], Phrase] = {}
    for phrase in gold:
        if any(keys := matcher.keys(phrase)):
            first.setdefault(frozenset(keys), phrase)
    return list(first.values())


def _hits(predicted: Iterable[Phrase], answers: Sequence[Phrase], matcher: _Matcher) -> list[bool]:
    """Whether each distinct guess, in rank order, finds an answer that no earlier guess has."""
    guesses = {keys[0]: keys for phrase in predicted if (keys := matcher.readings(phrase.text))}.values()
    owners: dict[Key, list[int]] = {}
    for index, answer in enumerate(answers):
        for key in matcher.keys(answer):
            owners.setdefault(key, []).append(index)
    found: set[int] = set()
    hits = []
    for readings in guesses:
        new = [index for key in readings for index in owners.get(key, ()) if index not in found]
        found.update(new[:1])
        hits.append(bool(new))
    return hits


def _keyword_counts(predicted: Iterable[Phrase], answers: Iterable[Phrase], matcher: _Matcher) -> Counts:
    guesses = [keys for phrase in predicted for word in matcher.words(phrase.text) if (keys := matcher.readings(word))]
    guessed = {key for keys in guesses for key in keys}
    gold: set[Key] = set()
    for answer in answers:
        spellings = ({matcher.key(word, answer) for word in matcher.words(text)} for text in answer.spellings)
        gold |= max(spellings, key=lambda words: len(words & guessed) - len(words - guessed))
    return _overlap({next((key for key in keys if key in gold), keys[0]) for keys in guesses}, gold)
