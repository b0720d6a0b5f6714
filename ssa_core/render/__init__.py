"""Arrays and strings in, pictures out."""
