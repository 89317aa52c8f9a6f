"""Rows of cells as plain text, Markdown or LaTeX. The first row is the header, the first column the labels."""

import re
from collections.abc import Callable, Sequence

from kpe_cli.views.text import inline

Rows = Sequence[Sequence[str]]

_LATEX_SIGNS = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}


def as_text(rows: Rows) -> str:
    return "".join("  ".join(row).rstrip() + "\n" for row in _aligned(rows, inline))


def as_markdown(rows: Rows) -> str:
    header, *body = _aligned(rows, lambda cell: re.sub(r"[\\|*_`<\[&]", r"\\\g<0>", inline(cell)))
    rule = ["-" * len(header[0]), *("-" * (len(cell) - 1) + ":" for cell in header[1:])]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *body))


def as_latex(rows: Rows) -> str:
    def escape(cell: str) -> str:
        return re.sub(r"[\\~^±&%$#_{}]", lambda sign: _LATEX_SIGNS.get(sign[0], "\\" + sign[0]), " ".join(cell.split()))

    header, *body = (" & ".join(row) + r" \\" for row in _aligned(rows, escape))
    opening = r"\begin{tabular}{l" + "r" * (len(rows[0]) - 1) + "}"
    return "\n".join([opening, r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def _aligned(rows: Rows, escape: Callable[[str], str]) -> list[list[str]]:
    cells = [list(map(escape, row)) for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    return [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in cells]


TABLE_FORMATS = {"text": as_text, "markdown": as_markdown, "latex": as_latex}
