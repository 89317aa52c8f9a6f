"""Lines of JSON, and checking the types in them with messages that a user can act on."""

import json
import re
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
import orjson

from kpe_cli import limits
from kpe_cli.errors import BadRecord

Json = dict[str, Any]
TRY_CONVERT = "kpe convert reads other formats"
T = TypeVar("T")

_TYPE_NAMES = {
    "str": "a string", "int": "a whole number", "float": "a number", "bool": "true or false", "array": "a list",
    "object": "an object", "null": "null",
}  # fmt: skip
# kpe's own long lists, whose types are checked elsewhere.
_FLAT_FIELDS = frozenset("tokens offsets sentences tags features span_scores".split())
_MISMATCH = re.compile(r"Expected `([^`]*)`(?:, got `(\w+)`)?(.*?)(?: - at `\$(.*)`)?")


def typed(value: object, shape: type[T], name: str = "") -> T:
    """The value as `shape`. Raises ValueError, which names the field that does not fit."""
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise ValueError(_explain(str(error), name)) from None


def _explain(message: str, name: str) -> str:
    if not (found := _MISMATCH.fullmatch(message)):
        return message
    expected, got, limit, path = found.groups("")
    *outer, (field, indices) = [(name, ""), *re.findall(r"\.(\w+)((?:\[\d+\])*)", path)]
    indices = indices if outer else path
    place = f"in {outer[-1][0]!r}, " if outer and outer[-1][0] else ""
    if field in ("spans", "offsets") and indices:
        return f"{place}each item of {field!r} must be two whole numbers, a start and an end"
    subject = f"each item of {field!r}" if indices else repr(field)
    wanted = " or ".join(word for kind, word in _TYPE_NAMES.items() if kind in expected.split(" | ") and kind != "null")
    return f"{place}{subject} must be {wanted}{limit}" + (f", not {_TYPE_NAMES[got]}" if got else "")


def field(record: Json, name: str, shape: Any) -> Any:
    """A field's value, or None."""
    return None if record.get(name) is None else typed(record[name], shape, name)


def load_object(line: str, where: str, remedy: str = TRY_CONVERT) -> Json:
    if line.lstrip(" ").startswith("["):
        raise BadRecord(where, "expected a JSON object on each line, found a list; jq -c '.[]' turns one into lines")
    try:
        loaded = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise BadRecord(
            where,
            f"not valid JSON ({error.msg}, column {error.colno}); each line must be one whole object, and {remedy}",
        ) from None
    if not isinstance(loaded, dict):
        raise BadRecord(where, f"expected a JSON object on each line, found {line.strip()[:40]}")
    is_rounded = _holds_huge_number([value for name, value in loaded.items() if name not in _FLAT_FIELDS], where)
    # orjson rounds integers past 64 bits, and other tools' fields must come through untouched.
    with suppress(RecursionError):  # Then one of kpe's own fields is no flat list, which is reported later.
        return json.loads(line) if is_rounded else loaded
    return loaded


def _holds_huge_number(values: list[Any], where: str) -> bool:
    """It goes down a level at a time, and refuses to go past the limit."""
    found = False
    for _ in range(limits.NESTING):
        inner: list[Any] = []
        for value in values:
            if (kind := type(value)) is list:
                inner += value
            elif kind is dict:
                inner += value.values()
            elif kind is float and abs(value) >= 2**63:
                found = True
        if not inner:
            return found
        values = inner
    raise BadRecord(where, f"its lists and objects are nested deeper than the limit of {limits.NESTING}")


def dump_line(value: object) -> bytes:
    try:
        return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)
    except TypeError:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
