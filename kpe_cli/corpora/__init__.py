"""Reading and writing documents: kpe's own records, other formats, and the named corpora."""
