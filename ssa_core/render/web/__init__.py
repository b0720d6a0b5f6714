"""The hop view: JavaScript modules, and the Python that hands them to a browser."""
