"""Scores, their uncertainty, and tables of them."""
