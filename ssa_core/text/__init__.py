"""Decoding, normalising and tokenising text, and mapping its tokens to ids."""
