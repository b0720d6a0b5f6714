"""A sentence whose terms, such as λ and overlap, are explained on pointing."""

from widgets.component import component


def explained(sentence: str, key: str) -> None:
    """The terms are in glossary.js."""
    component("explained")(key=key, data={"sentence": sentence})
