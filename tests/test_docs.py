"""Docs and layout that cannot drift from the code."""

import ast
import json
import re
import subprocess
import sys

import jsonschema

from kpe_cli.corpora.schema import OWN_FIELDS

from support import FIXTURES, ROOT, kpe

LAYERS = ["commands", "cluster", "views", "baselines", "model", "scoring", "encoders", "features", "corpora", "text"]


def test_records_follow_the_published_schema(model, embedded):
    schema = json.loads((ROOT / "docs" / "record.schema.json").read_text())
    assert set(schema["properties"]) == set(OWN_FIELDS)
    arabic = kpe("convert", "jsonl", FIXTURES / "arabic.jsonl", "--profile", "alharbi").out
    for record in kpe("tag", "--model", model, stdin=embedded + arabic).records:
        jsonschema.validate(record, schema)


def test_the_command_reference_is_current():
    written = subprocess.check_output([sys.executable, ROOT / "docs" / "write_commands.py"], encoding="utf-8")
    assert (ROOT / "docs" / "commands.md").read_text(encoding="utf-8") == written, "run make docs"


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_imports_point_down_the_layers():
    for path in (ROOT / "kpe_cli").glob("*/**/*.py"):
        above = LAYERS[: LAYERS.index(path.relative_to(ROOT).parts[1])]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.module.startswith(tuple(f"kpe_cli.{layer}" for layer in above)), path
