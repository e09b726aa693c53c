"""How good a model is, and how far that figure can be trusted."""
