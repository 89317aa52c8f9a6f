"""Keyphrase extraction for English and Arabic by sequence labelling."""

__version__ = "0.1.0"
