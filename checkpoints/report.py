"""Print the figures of `aspects` and `everyday`: `python -m checkpoints.report [FILE...]`."""

import sys
import tomllib
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer

import ssa_core
from checkpoints.corpora import ASPECT_NAMES, ASPECTS, Corpus
from checkpoints.everyday import EVERYDAY, REVIEWS
from checkpoints.score import evaluate_corpus
from ssa_core import Model, SSAError
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.models.hop_statistics import SAMPLE_SENTENCES
from ssa_core.models.model import backend_of
from ssa_core.network.metrics import compute_metrics
from ssa_core.store.twins import off_name
from ssa_core.text.normalise import normalise

_WORDS = tomllib.loads(Path(__file__).with_name("aspect-words.toml").read_text(encoding="utf-8"))
BUILT_IN = [name for on in ("aspects", "everyday") for name in (on, off_name(on))]


def peak_shares(model: Model, aspect: str, split: str) -> np.ndarray:
    """For each hop, the share of the reviews about an aspect in which it peaks on a word for it."""
    words = {word + ending for word in _WORDS[aspect].split() for ending in ("", "s", "es")}
    texts = [row["text"] for row in REVIEWS.rows(split) if row[aspect] in ("negative", "positive")]
    results = model.analyze_many(texts)
    hits = [[normalise(each.tokens[i]) in words for i in each.A.argmax(axis=1)] for each in results]
    return np.asarray(np.mean(hits, axis=0))


def idle_shares(model: Model, hop: int, aspect: str, split: str) -> tuple[float, float]:
    """The shares of reviews in which a hop is idle: those without the aspect, and those with it."""
    rows = [row for row in REVIEWS.rows(split) if row[aspect] is not None]
    is_idle = np.array([hop in each.idle for each in model.analyze_many(r["text"] for r in rows)])
    is_mentioned = np.array([row[aspect] in ("negative", "positive") for row in rows])
    return float(is_idle[~is_mentioned].mean()), float(is_idle[is_mentioned].mean())


def report_aspects(model: Model, split: str) -> dict[str, str]:
    """Measure accuracy and the hops' roles. Each aspect's hop is chosen on dev."""
    result = evaluate_corpus(model, ASPECTS, REVIEWS, split)
    mean = np.mean([result.answers[aspect].accuracy for aspect in ASPECT_NAMES])
    figures = {
        "mean accuracy of the aspects": f"{mean:.1%}",
        "stars": f"{result.accuracy:.1%}",
        "overlap": f"{result.overlap:.2f}",
    }
    for aspect in ASPECT_NAMES:
        hop = int(peak_shares(model, aspect, "dev").argmax())
        figures[f"peaks on {aspect}"] = (
            f"hop {hop + 1}: {peak_shares(model, aspect, split)[hop]:.0%}"
        )
        shares = idle_shares(model, hop, aspect, split)
        figures[f"idle without {aspect}, and with"] = "{:.1%}, {:.1%}".format(*shares)
    return figures


def report_everyday(model: Model, split: str) -> dict[str, str]:
    """Measure accuracy on `split`, and the hops always on dev."""
    figures: dict[str, str] = {}
    backend = backend_of(model)
    assert isinstance(backend, CheckpointBackend)
    for name in ("sst3", "dynasent", REVIEWS.name):
        texts = [row["text"] for row in Corpus(name).rows("dev")]
        ids = backend.encode_all(texts)
        hops = backend.measure_hops(ids, name)[0].hops
        overlap = compute_metrics(backend.run(ids), ids, [len(model.labels)]).overlap
        lost = ssa_core.faithfulness(model, texts, progress=False)["top_fifth"]["attention"]
        figures |= {
            f"{name} dev: most on stop words": f"{max(hop.empty for hop in hops):.2f}",
            f"{name} dev: flattest hop": f"{min(hop.sharpness for hop in hops):.1f}",
            f"{name} dev: overlap": f"{overlap:.2f}",
            f"{name} dev: lost with the top fifth": f"{lost:.2f}",
        }
    tweets = evaluate_corpus(model, EVERYDAY, Corpus("tweets"), split)
    dynasent = evaluate_corpus(model, EVERYDAY, Corpus("dynasent"), split)
    texts, labels = Corpus("sst2").read(split)
    probabilities = [each.probabilities for each in model.analyze_many(texts)]
    sides = ["positive" if p["positive"] > p["negative"] else "negative" for p in probabilities]
    return figures | {
        f"tweets {split}: macro recall": f"{tweets.macro_recall:.1%}",
        f"dynasent {split}": f"{dynasent.accuracy:.1%}",
        f"sst2 {split}, neutral ignored": f"{np.mean(np.array(sides) == labels):.1%}",
    }


def report_typed(model: Model, split: str) -> dict[str, str]:
    """Count right answers by kind of model-labelled sentence. "Neutral" for a feeling is wrong."""
    rows = pd.read_csv(SAMPLE_SENTENCES).query("split == @split")
    correct = rows["label"] == [result.label for result in model.analyze_many(rows["text"])]
    parts = dict(list(correct.groupby(rows["kind"], sort=False)))
    parts["all but neutral"] = correct[rows["label"] != "neutral"]
    return {str(kind): f"{part.sum()} of {len(part)}" for kind, part in parts.items()}


def report(
    files: Annotated[list[str] | None, typer.Argument(help="Default: the built-in ones.")] = None,
    split: Annotated[str, typer.Option(help="Look at dev while choosing.")] = "test",
) -> None:
    models = {name: ssa_core.load(name, "cpu") for name in files or BUILT_IN}
    multi = {name: model for name, model in models.items() if len(model.targets) > 1}
    single = {name: model for name, model in models.items() if name not in multi}
    with_sentiment = single | {"sentiment": ssa_core.load("sentiment", "cpu")} if single else {}
    sections = (report_aspects, multi), (report_everyday, single), (report_typed, with_sentiment)
    for report_on, chosen in sections:
        if chosen:
            table = pd.DataFrame({name: report_on(model, split) for name, model in chosen.items()})
            print(table.to_string(), end="\n\n")
    for name, model in models.items():
        for number, hop in enumerate(model.profile.hops, start=1):
            print(f"{name}, hop {number}: {' '.join(hop.words)}")


if __name__ == "__main__":
    try:
        typer.run(report)
    except SSAError as error:
        sys.exit(str(error))
