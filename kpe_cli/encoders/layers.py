"""Which of an encoder's layers make a word's vector."""

import re

from kpe_cli.errors import UsageError

Groups = list[list[int]]
"""Layers within a group are averaged, and the groups are concatenated. Layer 0 is the embedding table."""


def parse_layers(choice: str, depth: int) -> Groups:
    if choice == "last":
        groups = [[depth]]
    elif choice == "upper":
        groups = [list(range(depth // 3 + 1, depth + 1))]
    elif found := re.fullmatch(r"(mean|concat):(\d{1,3})", choice):
        last = list(range(max(0, depth - int(found[2]) + 1), depth + 1))
        groups = [last] if found[1] == "mean" else [[layer] for layer in last]
    else:
        groups = [_parse_group(part.strip(), depth) for part in choice.split(",")]
    if not groups or not all(group and group[0] >= 0 and group[-1] <= depth for group in groups):
        raise UsageError(f"--layers {choice} does not fit an encoder whose layers are 0 to {depth}")
    return groups


def format_layers(groups: Groups) -> str:
    return ",".join(f"{group[0]}-{group[-1]}" if len(group) > 1 else str(group[0]) for group in groups)


def _parse_group(part: str, depth: int) -> list[int]:
    if re.fullmatch(r"-\d{1,3}", part):
        return [depth + 1 + int(part)]
    if found := re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part):
        return list(range(int(found[1]), int(found[2] or found[1]) + 1))
    raise UsageError(f"cannot read {part!r} in --layers; use last, upper, mean:N, concat:N, or a list such as 9-12,5-8")
