"""Classic rankers to compare with, one file a method."""
