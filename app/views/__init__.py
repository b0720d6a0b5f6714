"""A package for each page: `page.py` draws it, beside the parts that only it uses."""
