"""From similarity to probability and verdict."""
