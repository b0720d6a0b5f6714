"""The button that opens the Search tab on a row of any list."""

import streamlit as st

from views.dataset.table_state import table_state
from widgets.tabs import open_tab

TABS_KEY, SEARCH_TAB = "tab", "Search"
QUERY_BOX = "search_query"  # the search box's name in `TableState.widget_values`


def find_similar_button(row: int) -> None:
    """It is drawn only if one of the chosen models can search."""
    if any(job.run.embeddings for job in table_state().jobs.values()):
        st.button("Find similar", on_click=_search_from, args=(row,))


def _search_from(row: int) -> None:
    table_state().choose(row)
    table_state().widget_values[QUERY_BOX] = ""
    open_tab(SEARCH_TAB, TABS_KEY)
