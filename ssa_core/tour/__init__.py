"""The Tour: the paper one step at a time, worked out on the visitor's text."""
