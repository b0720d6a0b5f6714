"""From what people type or upload to words and numbers."""
