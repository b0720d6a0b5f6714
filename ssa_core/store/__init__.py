"""Checkpoints: the card, the file format, and the shelf. It needs no spaCy."""
