"""`Model`, and one file for each backend that can stand behind it."""
