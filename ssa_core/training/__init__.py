"""Training: from a table and options to a checkpoint."""
