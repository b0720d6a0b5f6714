"""ssa models."""

from ssa_core.cli.output import print_table
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import printable
from ssa_core.common.progress import console
from ssa_core.store import registry


def models() -> None:
    """List the checkpoints, and any models of SSA_MODELS."""
    from ssa_core.models.models_file import user_models
    from ssa_core.render.card_text import format_kept_epoch
    from ssa_core.store.checkpoint import read_card

    rows: list[tuple[object, ...]] = []
    names_by_limitations: dict[str, list[str]] = {}
    for name, path in registry.files().items():
        try:
            card = read_card(path)
        except SSAError as error:
            rows.append((name, "", "", "", error))
            continue
        term = " KL" if card.settings.term == "kl" else ""
        hops = "max pooling" if card.config.pooling == "max" else card.config.r
        penalty = f"{card.settings.penalty:g}{term}"
        rows.append((name, hops, penalty, format_kept_epoch(card), card.task))
        if card.limitations:
            names_by_limitations.setdefault(card.limitations, []).append(name)
    rows += [(name, "", "", "", "your own model, from SSA_MODELS") for name in user_models()]
    print_table(("Name", "Hops", "λ", "Epoch kept", "Task"), rows)
    for limitations, names in names_by_limitations.items():
        console().print()
        console().print(printable(f"{', '.join(names)}: {limitations}"))
