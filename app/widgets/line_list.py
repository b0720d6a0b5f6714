"""One text a line: the list, of which one is open in the hop view."""

import state
from ssa_core import Model
from ssa_core.corpus.line_reader import LineReader
from ssa_core.render.line_rows import line_rows_legend
from ssa_core.render.web.bundling import to_jsonable
from ssa_core.text.line_splitting import split_lines
from widgets.component import component

KEY = "line_list"


def line_list(model: Model, text: str, source: dict[str, object] | None = None) -> str:
    """List the texts as a model reads them, and give the one that is open.

    `source` is that of the open text's picture, whose previews then bring the changed rows too.
    """
    texts = split_lines(text)
    chosen = _open_index(texts)
    rows = state.session_object(LineReader).read(model, texts, state.visitor().target)
    data = to_jsonable({"rows": rows, "legend": line_rows_legend(rows), "chosen": chosen})
    component("line-list")(key=KEY, data=data | {"source": source}, on_opened_change=_on_opened)
    return texts[chosen]


def open_line(text: str) -> str:
    """The text that is open, without drawing the list."""
    texts = split_lines(text)
    return texts[_open_index(texts)]


def _open_index(texts: list[str]) -> int:
    return min(state.visitor().line, len(texts) - 1)


def _on_opened() -> None:
    if opened := state.widget_value(KEY).get("opened"):
        state.visitor().line = max(0, int(opened["index"]))
        state.visitor().needs_page_run = True
