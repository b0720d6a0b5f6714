"""Building the live page's HTML file."""

import base64
import gzip
import json
import os
from html import escape
from pathlib import Path
from typing import NamedTuple

from ssa_core.common import phrases
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.examples import examples_for
from ssa_core.common.formatting import printable
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.models.models_file import user_models
from ssa_core.render.web import bundling
from ssa_core.render.web.html_export import wrap_in_document
from ssa_core.site.page_data import page_data, serialise_weights, tokeniser_of
from ssa_core.store import checkpoint, registry
from ssa_core.store.twins import off_name, twin_of

_WEB = Path(__file__).parent / "web"


class LivePage(NamedTuple):
    content: bytes
    summary: str
    notes: list[str]


def live_page(name_or_path: str | os.PathLike[str], text: str | None = None) -> LivePage:
    """Build the live page of a checkpoint, with its twin if it has one. It opens on `text`."""
    if model := user_models().get(str(name_or_path)):
        raise SSAError(
            f"{quoted(model.name)} runs in Python, and a live page runs only a checkpoint's file. "
            "Export the result as HTML, which is interactive for this one text."
        )
    name, path = registry.find(name_or_path)
    chosen, notes = _load_bilstm(name, path), []
    models, twin = [chosen], path.with_stem(twin_of(path.stem) or path.stem)
    if twin != path and twin.is_file():
        try:
            other = _load_twin(twin_of(name), twin, chosen)
            models = [chosen, other] if other.name == off_name(name) else [other, chosen]
        except SSAError as error:
            notes.append(f"Its twin is left out. {error}")
    examples = examples_for("chinese" if chosen.card.language == "zh" else name)
    text = next(iter(examples.values())) if text is None else chosen.tokenise(text).text
    content = _html(models, chosen, text, examples).encode()
    names = " and ".join(quoted(model.name) for model in models)
    return LivePage(content, f"It runs {names}, in {len(content) / 1e6:.1f} MB.", notes)


def _load_bilstm(name: str, path: Path) -> CheckpointBackend:
    if (stored := checkpoint.read(path)).card.encoder:
        raise SSAError(
            f"{quoted(name)} reads with a pretrained encoder, which cannot run in a page. "
            "Choose a checkpoint with a BiLSTM."
        )
    return CheckpointBackend(name, stored, "cpu")


def _load_twin(name: str, path: Path, chosen: CheckpointBackend) -> CheckpointBackend:
    if tokeniser_of(twin := _load_bilstm(name, path)) != tokeniser_of(chosen):
        raise SSAError(f"{quoted(name)} cuts a text into other tokens. Train the two as a pair.")
    return twin


def _html(
    models: list[CheckpointBackend], chosen: CheckpointBackend, text: str, examples: dict[str, str]
) -> str:
    settings = {
        "text": text,
        "examples": examples,
        "chosen": models.index(chosen),
        "worker": bundling.bundle(_WEB / "worker.js"),
        "style": bundling.stylesheet(),
    }
    payloads = [json.dumps(page_data(models)).encode(), *map(serialise_weights, models)]
    credits = dict.fromkeys(credit for model in models for credit in model.card.credits)
    about = [f"{chosen.name}: {chosen.card.task}".rstrip(": "), chosen.card.limitations, *credits]
    fields = {
        "style": (_WEB / "site.css").read_text(encoding="utf-8"),
        "name": escape(printable(chosen.name)),
        "introduction": phrases.INTRODUCTION,
        "about": "".join(f"<li>{escape(printable(line))}</li>" for line in about if line),
        "settings": json.dumps(settings).replace("<", "\\u003c"),
        "parts": "\n".join(map(_gzip_script_tag, payloads)),
        "script": bundling.bundle(_WEB / "site.js"),
    }
    template = (_WEB / "site.html").read_text(encoding="utf-8")
    return wrap_in_document(chosen.name, template.format(**fields))


def _gzip_script_tag(content: bytes) -> str:
    text = base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()
    return f'<script type="application/gzip">{text}</script>'
