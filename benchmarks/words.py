"""Key words against the predictions alone, and the words behind each label, on tweets."""

from collections.abc import Iterator

import ssa_core
from benchmarks.measurements import Measurement, at_most, duration, interleaved_medians, timed
from checkpoints.corpora import Corpus
from ssa_core.corpus.prediction_run import PredictionRun
from ssa_core.models.chunks import LARGE_CHUNK_CHARACTERS


def rows() -> Iterator[Measurement]:
    tweets = list(dict.fromkeys(Corpus("tweets").read("train")[0]))[:30_000]
    model = ssa_core.load("sentiment", "cpu")

    def with_key_words() -> None:
        run = PredictionRun(model, tweets, key_words=3)
        while not run.finished:
            run.step(LARGE_CHUNK_CHARACTERS)  # as `ssa predict --keywords` does

    ours, alone = interleaved_medians(with_key_words, lambda: model.predict(tweets))
    work = "Predictions with three key words for 30,000 tweets, against `predict`"
    yield at_most(work, ours, alone, 1.5)
    seconds = timed(ssa_core.survey(model, tweets).keywords)
    yield Measurement("`keywords` of a survey of 30,000 tweets", duration(seconds))
