"""Per-token features: counted from one document by `featurize`, and turned into numbers by the model."""
