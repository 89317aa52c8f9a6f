"""Choosing a part-of-speech tagger."""

from kpe_cli.errors import choose
from kpe_cli.features import camel
from kpe_cli.record import Document
from kpe_cli.text import stanza_tools
from kpe_cli.text.language import language_code

POS_TAGGERS = {"camel": camel.tag_parts_of_speech, "stanza": stanza_tools.tag_parts_of_speech}


def default_pos_tagger(lang: str) -> str:
    return "camel" if language_code(lang) == "ar" else "stanza"


def tag_parts_of_speech(document: Document, tagger: str) -> list[str]:
    """`tagger` is a name, or NAME:FOLDER."""
    name, _, folder = tagger.partition(":")
    return choose(POS_TAGGERS, name, "POS tagger")(document, folder)
