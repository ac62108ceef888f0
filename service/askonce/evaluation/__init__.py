"""How good a model is on labelled pairs."""
