"""Checkpoints: the card, the file format and the registry. This package needs no spaCy."""
