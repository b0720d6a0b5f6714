"""The hop view: JavaScript modules, and the Python that sends them to a browser."""
