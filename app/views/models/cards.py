"""A card for each model. A checkpoint's is read from its file, and opens in full in a dialog."""

from collections.abc import Callable

import streamlit as st

from ssa_core import SSAError
from ssa_core.common.formatting import count, truncate
from ssa_core.models.model import backend_of
from ssa_core.pretrained.local_models import short_name
from ssa_core.render.card_text import (
    describe_extra_losses,
    describe_labels,
    describe_settings,
    faithfulness_table,
    format_kept_epoch,
    profile_table,
)
from ssa_core.render.charts.curves import training_curve
from ssa_core.store import checkpoint, registry, user_checkpoints
from ssa_core.store.card import Card, Score
from widgets import access, model_cache
from widgets.links import open_button
from widgets.messages import literal, show_errors, small_table
from widgets.plotly_charts import chart

COLUMNS = 4


def grid(names: list[str], draw_card: Callable[[str], None]) -> None:
    for start in range(0, len(names), COLUMNS):
        for column, name in zip(st.columns(COLUMNS), names[start : start + COLUMNS], strict=False):
            with column, st.container(border=True, gap="xsmall", height="stretch"):
                draw_card(name)


def own_model_card(name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{literal(name.strip())}**", width="stretch")
        open_button("Explore", None, name, key=f"explore_{name}", size="small")
    if labels := model_cache.model(name).labels:
        st.markdown(f":small[Labels: {literal(truncate(', '.join(labels), 80))}]")


def checkpoint_card(name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{literal(name.strip())}**", width="stretch")
        opened = st.button("Details", key=f"details_{name}", size="small")
    with show_errors():
        card = checkpoint.read_card(registry.path_of(name))
        term = ", KL term" if card.settings.term == "kl" and card.settings.penalty else ""
        head = ", pruned head" if card.config.head == "pruned" else ""
        hops = f"{count(card.config.r, 'hop')}, λ = {card.settings.penalty:g}{term}"
        lines = [("Max pooling" if card.config.pooling == "max" else hops) + head]
        if card.encoder:
            lines.append(literal(f"Over {truncate(short_name(card.encoder.name), 60)}"))
        if card.kept_epoch:
            lines.append(f"Epoch {format_kept_epoch(card)}")
        for score in card.scores[:1]:
            baseline = "" if score.baseline is None else f" (TF-IDF {score.baseline:.1%})"
            lines.append(f"**{score.accuracy:.1%}** on {literal(_split_name(score))}{baseline}")
            overlap = f"Overlap {score.overlap:.2f}" if card.config.r > 1 else "No overlap"
            lines.append(f"{overlap}; worst hop on an edge {score.edge:.0%}")
        st.markdown("  \n".join(f":small[{line}]" for line in lines))
    if opened:
        st.dialog(literal(name), width="large")(_details)(name)


def _details(name: str) -> None:
    actions = st.container(horizontal=True)
    with show_errors():
        model, path = model_cache.model(name), registry.path_of(name)
        with actions:
            open_button("Explore", None, name, type="primary")
            label = f"Download ({path.stat().st_size / 1e6:.1f} MB)"
            st.download_button(label, path.read_bytes, path.name, on_click="ignore")
        _describe(model.card, name)
        profile = model.profile
        with st.expander(literal(f"The hops, in {profile.texts:,} {profile.corpus}")):
            small_table(profile_table(profile))
        with st.expander("Settings"):
            settings = describe_settings(backend_of(model).settings)
            small_table([("Setting", "Value"), *settings.items()])
    if name not in registry.built_in() and not access.read_only():
        with actions, st.popover("Remove"):
            st.write(literal(f"Delete {name} for good?"))
            if st.button("Yes, remove it", type="primary"):
                _remove(name)


def _describe(card: Card, name: str) -> None:
    st.markdown(literal(f"{card.task}: {describe_labels(card)}. Data: {card.data}."))
    if card.limitations:
        st.markdown(literal(card.limitations))
    if added := describe_extra_losses(card):
        st.markdown(literal(f"Beyond the paper, it was trained with {' and '.join(added)}."))
    header = ("Split", "Rows", "Accuracy", "TF-IDF", "Macro F1", "Overlap", "Worst hop on an edge")
    rows = [
        (
            _split_name(score),
            f"{score.rows:,}",
            *("" if x is None else f"{x:.1%}" for x in (score.accuracy, score.baseline)),
            f"{score.macro_f1:.1%}",
            f"{score.overlap:.2f}",
            f"{score.edge:.0%}",
        )
        for score in card.scores
    ]
    if rows:
        small_table([header, *rows])
    if tests := [test for test in card.faithfulness if test.split == card.faithfulness[0].split]:
        st.caption(literal(f"Drops in the predicted label's probability, on {tests[0].split}:"))
        small_table(faithfulness_table(tests))
    if card.history:
        for column, measure in zip(st.columns(3), ("loss", "penalty", "accuracy"), strict=True):
            with column:
                figure = training_curve({name: card.history}, measure, card.settings.epochs)
                chart(figure.update_layout(height=220), measure, f"{measure} by epoch")
    st.caption("  \n".join(map(literal, card.credits)))


def _split_name(score: Score) -> str:
    return f"{score.split}: {score.target}" if score.target else score.split


def _remove(name: str) -> None:
    try:
        access.require_owner()
        user_checkpoints.remove(name)
    except SSAError as error:
        st.error(literal(error))
    else:
        st.rerun()
