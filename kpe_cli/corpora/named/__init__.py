"""One file a named corpus, in the form its authors released."""
