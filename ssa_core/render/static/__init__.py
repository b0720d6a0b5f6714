"""Drawing a scene without a browser: figures, LaTeX and the terminal."""
