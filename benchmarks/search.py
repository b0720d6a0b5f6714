"""The first search among 200,000 rows, whose embeddings wait on disk."""

from collections.abc import Iterator
from functools import partial

import ssa_core
from benchmarks.measurements import Measurement, timed, under
from benchmarks.tables import SENTENCES
from checkpoints.corpora import Corpus
from ssa_core.common.limits import TABLE_ROWS


def rows() -> Iterator[Measurement]:
    distinct = dict.fromkeys(text for name in SENTENCES for text in Corpus(name).read("train")[0])
    texts = list(distinct)[:TABLE_ROWS]
    for name in ("sentiment", "sentiment-30"):
        survey = ssa_core.survey(ssa_core.load(name, "cpu"), texts)
        seconds = timed(partial(survey.search, "The waiter ignored us."))
        yield under(f"The first search among {len(texts):,} rows, with `{name}`", seconds, "s", 0.5)
