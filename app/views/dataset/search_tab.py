"""Searching the whole table by meaning, from a typed text or a row, by all of M or one hop."""

import streamlit as st

from ssa_core import Survey
from ssa_core.render.roles import Role, build_roles
from ssa_core.render.shading import HOP_HUES, blend, to_hex
from views.dataset.find_similar import QUERY_BOX
from views.dataset.model_choice import choose_model
from views.dataset.nearest_texts import nearest_texts, starting_row
from views.dataset.table_state import persistent_widget, table_state
from widgets.messages import literal

ALL_HOPS = -1  # to a widget, None is no choice at all
FAVOURITE_WORDS = 2  # that stand for a hop without a name
BADGE = (
    "display: inline-block; width: 1.35em; margin-inline-end: 0.15em; border-radius: 50%; "
    "color: #10131a; line-height: 1.35; text-align: center;"
)


def search(surveys: dict[str, Survey]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        typed = st.text_input(
            "Search by meaning",
            placeholder="Type a text to search by meaning",
            label_visibility="collapsed",
            width=340,
            **persistent_widget(QUERY_BOX, ""),
        )
        name = choose_model(list(surveys))
        hop = _hop_menu(name, surveys[name])
    query = typed if typed.strip() else starting_row(name, "search")
    nearest_texts(name, surveys[name], query, None if hop == ALL_HOPS else hop, "search")


def _hop_menu(name: str, survey: Survey) -> int:
    """A button for each hop in its colour, or a menu where there are more hops than colours."""
    run = table_state().jobs[name].run
    if run.hops == 1:
        return ALL_HOPS
    any_text = run.texts[survey.texts["problem"].isna().argmax()]
    roles = build_roles(run.model.analyze(any_text).attention)
    widget = persistent_widget(f"search_hop_{hash(name)}_{run.hops}", ALL_HOPS)
    widget |= {"options": range(ALL_HOPS, run.hops), "label_visibility": "collapsed"}
    is_menu = run.hops > len(HOP_HUES)

    def title(hop: int) -> str:
        if hop == ALL_HOPS:
            return "By all hops"
        reads = _name_or_words(roles[hop]) if roles else ""
        if is_menu:
            return f"By hop {hop + 1}: {reads}" if reads else f"By hop {hop + 1}"
        return f"**{hop + 1}** {literal(reads)}"

    if is_menu:
        return int(st.selectbox("Compare by", format_func=title, width=260, **widget))
    st.html(_badge_style(widget["key"]))
    return int(st.pills("Compare by", format_func=title, required=True, wrap=True, **widget))


def _name_or_words(role: Role) -> str:
    return role.name or " · ".join(role.words[:FAVOURITE_WORDS])


def _badge_style(key: str) -> str:
    """Draw each button's bold number as the hop view does. The first button is for all hops."""
    buttons = f".st-key-{key} button"
    rules = [f"{buttons} strong {{ {BADGE} }}"]
    for place, hue in enumerate(HOP_HUES, start=2):
        colour = to_hex(blend(hue, 1))
        rules.append(f"{buttons}:nth-of-type({place}) strong {{ background: {colour}; }}")
    return f"<style>{''.join(rules)}</style>"
