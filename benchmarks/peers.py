"""Text to interactive HTML, against BertViz on DistilBERT: a model about 17 times as large."""

from collections.abc import Iterator
from functools import partial

import torch
from bertviz import head_view
from transformers import AutoModel, AutoTokenizer

import ssa_core
from benchmarks.measurements import Measurement, faster, timed
from ssa_core.results.exports import export

PEER = "distilbert/distilbert-base-uncased"


def rows() -> Iterator[Measurement]:
    model, tokenizer = ssa_core.load("sentiment", "cpu"), AutoTokenizer.from_pretrained(PEER)
    peer = AutoModel.from_pretrained(PEER, output_attentions=True, attn_implementation="eager")

    def ours(text: str) -> None:
        export(model.analyze(text), ".html")

    def theirs(text: str) -> None:
        ids = tokenizer(text, return_tensors="pt")["input_ids"]
        with torch.no_grad():
            attention = peer(ids).attentions
        head_view(attention, tokenizer.convert_ids_to_tokens(ids[0]), html_action="return")

    ours("Loaded.")
    theirs("Loaded.")
    for tokens, times in ((25, 20), (300, 200)):
        text = "The soup was cold. " * (tokens // 5)
        repeats = 21 if tokens < 100 else 3
        seconds = timed(partial(ours, text), repeats), timed(partial(theirs, text), repeats)
        yield faster(f"Text to HTML at {tokens} tokens, against BertViz", *seconds, times)
