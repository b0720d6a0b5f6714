"""A list of models, in groups and with a few words on what each is for."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st

from ssa_core import SSAError
from ssa_core.common.formatting import truncate
from ssa_core.store import checkpoint, registry
from ssa_core.store.twins import on_name
from widgets import model_cache

GROUPS = {
    "Start here": {
        "everyday": "small, for short texts",
        "everyday-off": "no penalty",
        "aspects": "food, service and more",
        "aspects-off": "no penalty",
    },
    "The paper's experiments": {
        "sentiment": "negative or positive",
        "sentiment-off": "no penalty",
        "sentiment-strong": "too much penalty",
        "sentiment-single": "one hop",
        "sentiment-kl": "KL for the penalty",
        "sentiment-30": "30 hops",
        "sentiment-30-off": "30 hops, no penalty",
    },
    "Other tasks": {
        "stars": "a restaurant, 1 to 5",
        "stars-off": "no penalty",
        "questions": "what is asked for",
        "questions-off": "no penalty",
        "chinese": "Chinese reviews",
        "chinese-off": "no penalty",
    },
}


def model_menu(
    label: str, files: list[str], transformers: Sequence[str] = (), **options: Any
) -> str | None:
    """A selectbox of the opened `files` and the models. `options` are Streamlit's."""
    paths = registry.files()
    groups = {
        "Your files": dict.fromkeys(files, ""),
        "Your models": dict.fromkeys(model_cache.own_models(), ""),
        "Start here": {},  # filled below, and named here for its place in the order
        "Transformers": dict.fromkeys(transformers, ""),
    }
    for title, group in GROUPS.items():
        groups[title] = {name: purpose for name, purpose in group.items() if name in paths}
    listed = {name for group in groups.values() for name in group}
    unlisted = [name for name in paths if name not in listed]
    groups["Your checkpoints"] = {name: _task(name, paths[name]) for name in unlisted}
    purposes = {name: words for group in groups.values() for name, words in group.items()}
    st.html(_headings(label, groups))
    chosen: str | None = st.selectbox(
        label,
        list(purposes),
        format_func=lambda name: f"{name} · {purposes[name]}" if purposes.get(name) else name,
        label_visibility="collapsed",
        **options,
    )
    return chosen


def _task(name: str, path: Path) -> str:
    with suppress(SSAError):  # choosing it says what is wrong
        card = checkpoint.read_card(path)
        is_twin = on_name(name) != name and not card.settings.penalty
        return "no penalty" if is_twin else truncate(card.task, 40)
    return ""


def _headings(label: str, groups: dict[str, dict[str, str]]) -> str:
    """Streamlit's list has no groups, so each title is set above its first option."""
    rules, start = [], 0
    for title in filter(groups.__getitem__, groups):
        option = f'[role="listbox"][aria-label="{label}"] [data-key="{start}"]'
        rules.append(f"{option} {{ --group: {json.dumps(title)}; margin-top: 1.7rem; }}")
        start += len(groups[title])
    return f"<style>{''.join(rules)}</style>"
