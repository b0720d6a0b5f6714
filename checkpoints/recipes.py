"""The recipe of each built-in checkpoint. Each λ was chosen on dev."""

from dataclasses import replace
from typing import NamedTuple

from checkpoints.corpora import ASPECTS, CHINESE, QUESTIONS, SENTIMENT, STARS, Task
from checkpoints.everyday import EVERYDAY
from ssa_core.network.config import Config, Settings
from ssa_core.store.twins import off_name


class Recipe(NamedTuple):
    task: Task
    config: Config
    settings: Settings


def _pair(name: str, task: Task, config: Config, settings: Settings) -> dict[str, Recipe]:
    """Make two recipes that share data, seed, initial weights and batch order: λ on and off."""
    off = replace(settings, penalty=0.0)
    return {name: Recipe(task, config, settings), off_name(name): Recipe(task, config, off)}


RECIPES = {
    **_pair(
        "everyday",
        EVERYDAY,
        Config(r=4),
        Settings(0.005, batch_size=128, learning_rate=0.0022, word_dropout=0.04, empty_cost=0.1),
    ),
    **_pair(
        "aspects",
        ASPECTS,
        Config(r=5),
        Settings(0.012, epochs=6, batch_size=32, vector_rate=0.0, empty_cost=0.02),
    ),
    **_pair("sentiment", SENTIMENT, Config(), Settings(0.006)),
    "sentiment-strong": Recipe(SENTIMENT, Config(), Settings(1.0)),
    "sentiment-single": Recipe(SENTIMENT, Config(r=1), Settings(0.0)),
    "sentiment-kl": Recipe(SENTIMENT, Config(), Settings(0.002, "kl")),
    # Thirty hops cannot separate on a short phrase, where P would only teach them to spread evenly.
    **_pair(
        "sentiment-30",
        SENTIMENT,
        Config(r=30, head="pruned"),
        Settings(0.03, shortest_penalised=30),
    ),
    **_pair("stars", STARS, Config(), Settings(0.02, epochs=6, batch_size=32)),
    **_pair(
        "questions", QUESTIONS, Config(r=4), Settings(0.008, epochs=22, batch_size=32, dropout=0.5)
    ),
    **_pair("chinese", CHINESE, Config(), Settings(0.016, epochs=3)),
}
