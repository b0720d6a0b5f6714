"""One module a page, each with a function of its own name."""
