"""Keyphrase extraction for English and Arabic by sequence labelling."""

from kpe_cli.api import Model, load
from kpe_cli.errors import KpeError
from kpe_cli.record import Phrase

__all__ = ["KpeError", "Model", "Phrase", "__version__", "load"]
__version__ = "0.1.0"
