"""Helpers that know nothing of attention: errors, limits, argument checks, files, formatting."""
