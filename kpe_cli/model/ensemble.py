"""A model as `tag` uses it: one or more networks, whose span probabilities are averaged."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from kpe_cli.model.calibration import Decoder
from kpe_cli.model.decode import ScoredSpan
from kpe_cli.model.inputs import Example
from kpe_cli.model.tagger import Tagger
from kpe_cli.record import Span


@dataclass
class Ensemble:
    members: list[Tagger]
    decoder: Decoder

    @classmethod
    def of(cls, parts: Sequence["Ensemble"]) -> "Ensemble":
        """Until it is fitted on dev itself, its decoder is the mean of its parts'."""
        decoder = Decoder.mean([part.decoder for part in parts])
        return cls([member for part in parts for member in part.members], decoder)

    @property
    def types(self) -> list[str]:
        first = self.members[0].types
        return first if all(member.types == first for member in self.members) else []

    @property
    def decodes_by_path(self) -> bool:
        """Tag sequences cannot be averaged, so only a lone network can."""
        return len(self.members) == 1 and self.members[0].inputs.settings.decode == "path"

    def spans(self, examples: Sequence[Sequence[Example]], floor: float, by_path: bool) -> list[list[ScoredSpan]]:
        """Each document's spans before calibration. `examples` holds the documents as each member reads them."""
        found = [member.spans(own, floor, by_path) for member, own in zip(self.members, examples, strict=True)]
        return found[0] if len(found) == 1 else list(map(_average, zip(*found, strict=True)))


def _average(by_member: Sequence[Sequence[ScoredSpan]]) -> list[ScoredSpan]:
    """A span takes its type from the member that is surest of it."""
    votes: dict[Span, list[ScoredSpan]] = defaultdict(list)
    for spans in by_member:
        for span in spans:
            votes[span.start, span.end].append(span)
    return [max(same)._replace(score=sum(span.score for span in same) / len(by_member)) for same in votes.values()]
