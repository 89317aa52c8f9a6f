"""Tokens, their normal forms, and phrases as spans of them."""
