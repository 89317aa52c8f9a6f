"""One file a general format."""
