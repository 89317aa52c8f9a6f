"""A model, with all that it takes to get there from raw text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kpe_cli.encoders.supply import VectorSupply
from kpe_cli.errors import KpeError, UsageError
from kpe_cli.features.featurize import POS, add_features
from kpe_cli.model.builtin import model_folder
from kpe_cli.model.calibration import fit_to_gold
from kpe_cli.model.decode import FLOOR, TOP_FLOOR, ScoredSpan, likeliest_first, phrase_keys, rank_phrases
from kpe_cli.model.ensemble import Ensemble
from kpe_cli.model.folder import load_model
from kpe_cli.model.inputs import Example
from kpe_cli.model.tagger import Tagger
from kpe_cli.record import Document, distinct_spans
from kpe_cli.runtime import Runtime
from kpe_cli.shards import in_blocks
from kpe_cli.text.prepare import prepare_like, tool_name

_SMALLEST_SOFT_SCORE = 0.005


@dataclass(frozen=True)
class Relocation:
    """Where a model's helpers lie on this machine, if not where they lay in training."""

    encoders: Sequence[str] = ()
    tokenizer: str | None = None
    pos_tagger: str | None = None


@dataclass(frozen=True)
class Cut:
    """Where a list of phrases stops. With neither set, the model decides."""

    top: int | None = None
    threshold: float | None = None


class Extractor:
    def __init__(self, names: Sequence[str], cache_root: Path, runtime: Runtime, moved: Relocation) -> None:
        self.name = "+".join(names)
        self.supply = VectorSupply(cache_root, runtime, moved.encoders)
        self.model = Ensemble.of([load_model(model_folder(name), runtime, self.supply.find) for name in names])
        for member in self.model.members:
            self._relocate(member, moved)
        if len({(tool_name(one.prepared.tokenizer), one.prepared.profile) for one in self.model.members}) > 1:
            raise KpeError(f"the models {self.name} divide text into other tokens, so they cannot be averaged")

    def tag(self, documents: Sequence[Document], cut: Cut, soft: bool = False) -> None:
        """Set `predicted`, `tagger` and, if `soft`, `span_scores` on each document, and change nothing else."""
        decoder = self.model.decoder
        by_path = self.model.decodes_by_path and cut == Cut()
        if cut == Cut() and not by_path:
            cut = Cut(threshold=decoder.threshold)
        threshold = cut.threshold or 0
        views, examples = self._read(documents)
        if threshold > FLOOR or by_path:
            found = self.model.spans(examples, FLOOR, by_path)
        else:
            found = self._enough_spans(views, examples, cut.top)
        note = ",".join(f"{name}={value}" for name, value in vars(cut).items() if value is not None) or "path"
        reach = max(member.inputs.settings.max_words or float("inf") for member in self.model.members)
        for document, view, spans in zip(documents, views, found, strict=True):
            chosen = likeliest_first(spans, len(view.tokens))
            kept = decoder.rescore(view, chosen, chosen, threshold)
            document.predicted = rank_phrases(view, kept, self.model.types)[: cut.top]
            document.tagger = {"model": self.name, "cut": note}
            if reach < len(view.tokens):
                document.tagger["max_words"] = reach
            if soft:
                document.span_scores = [
                    (*view.character_span((span.start, span.end)), round(span.score, 4))
                    for span in sorted(decoder.rescore(view, spans, chosen, _SMALLEST_SOFT_SCORE))
                ]

    def fit(self, dev: Sequence[Document]) -> float:
        """Calibrate, and set the threshold, on documents with gold. Gives the span F1 on them."""
        if bare := next((document for document in dev if document.gold is None), None):
            raise KpeError(f"{bare.where}: a dev record needs gold; kpe convert makes it from keyphrases or tags")
        if not any(distinct_spans(document.gold) for document in dev):
            raise KpeError("no keyphrase occurs in the dev texts; check the counts that kpe convert prints")
        if self.model.decodes_by_path:
            raise UsageError(f"the model {self.name} takes the best tag sequence, so it has no threshold to fit")
        views: list[Document] = []
        spans: list[list[ScoredSpan]] = []
        for block in in_blocks(dev, lambda document: len(document.text)):
            block_views, examples = self._read(block)
            views += block_views
            spans += self.model.spans(examples, FLOOR, by_path=False)
        rerank = any(member.inputs.settings.rerank for member in self.model.members)
        self.model.decoder, f1 = fit_to_gold(views, spans, rerank=rerank, earlier=self.model.decoder)
        return f1

    def _enough_spans(
        self, views: Sequence[Document], examples: list[list[Example]], top: int | None
    ) -> list[list[ScoredSpan]]:
        """Unlikely spans are ten times as many as the rest, so they are read only where a list would fall short."""
        if top is None:
            return self.model.spans(examples, TOP_FLOOR, by_path=False)
        found = self.model.spans(examples, FLOOR, by_path=False)
        short = [
            row
            for row, (view, spans) in enumerate(zip(views, found, strict=True))
            if len(set(phrase_keys(view, likeliest_first(spans, len(view.tokens))))) < top
        ]
        deeper = self.model.spans([[own[row] for row in short] for own in examples], TOP_FLOOR, by_path=False)
        for row, spans in zip(short, deeper, strict=True):
            found[row] = spans
        return found

    def _read(self, documents: Sequence[Document]) -> tuple[Sequence[Document], list[list[Example]]]:
        """The documents in the model's tokens, and as each member reads them."""
        members = self.model.members
        views, by_member = documents, []
        for member in members:
            views = [as_trained(view, member) for view in views]
            by_member.append(views)
        vectors = self.supply.vectors(views, [spec for member in members for spec in member.encoders])
        examples = [
            [
                member.inputs.example(view, [have[spec] for spec in member.encoders].copy)
                for view, have in zip(own, vectors, strict=True)
            ]
            for member, own in zip(members, by_member, strict=True)
        ]
        return views, examples

    def _relocate(self, member: Tagger, moved: Relocation) -> None:
        for name in ("tokenizer", "pos_tagger"):
            used, given = getattr(member.prepared, name), getattr(moved, name)
            if used and given and tool_name(used) != tool_name(given):
                option = f"--{name.replace('_', '-')}"
                raise UsageError(
                    f"the model {self.name} was trained with {tool_name(used)}; {option} can only relocate that"
                )
            member.prepared = replace(member.prepared, **{name: given or used})


def as_trained(document: Document, tagger: Tagger) -> Document:
    """A copy with the tokens and features that the network knows."""
    view = replace(document)
    prepare_like(view, tagger.prepared)
    names, pos_tagger = tagger.inputs.features.names, tagger.prepared.pos_tagger
    have = set(view.features or ())
    if POS in have and tool_name(view.prepared.pos_tagger) == tool_name(pos_tagger):
        pos_tagger = None
    elif POS in names and not pos_tagger:
        raise KpeError(
            f"{view.where}: the model learnt parts of speech that came with its corpus; "
            "give it records that have them too, or name a tagger of that tag set with --pos-tagger"
        )
    if (POS in names and pos_tagger) or not have.issuperset(names):
        # Parts of speech are kept for the next member of an ensemble.
        add_features(view, [*names, *(have & {POS})], pos_tagger if POS in names else None)
    return view
