"""The tagger: its network, training, decoding and folder."""
