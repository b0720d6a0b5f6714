"""The shading of each listed text's own key words."""

from weakref import WeakKeyDictionary

from ssa_core import Model, Survey
from ssa_core.corpus.key_words import key_words
from ssa_core.models.model import backend_of
from ssa_core.render.marked_text import Mark, MarksOf
from views.dataset.stepped_job import SteppedJob
from views.dataset.table_state import table_state

LEGEND = "Shaded: the words with most evidence for {whose} prediction, the strongest darkest."
TEXTS_A_STEP = 50  # or fewer with a slow model


class _MarksRun:
    """Finds the marks of the `wanted` rows, and remembers those of earlier ones."""

    def __init__(self, model: Model, texts: list[str], target: str | None) -> None:
        self._model, self._texts, self._target = model, texts, target
        self.wanted: list[int] = []
        self.marks: dict[int, list[Mark]] = {}

    @property
    def finished(self) -> bool:
        return not self._missing()

    @property
    def progress(self) -> float:
        return 1 - len(self._missing()) / len(self.wanted)

    def step(self) -> None:
        rows = self._missing()[: max(1, TEXTS_A_STEP // backend_of(self._model).slowness)]
        found = key_words(self._model, [self._texts[row] for row in rows], self._target)
        for row, words in zip(rows, found, strict=True):
            self.marks[row] = [
                Mark(word.start, word.end, word.evidence / words[0].evidence) for word in words
            ]

    def _missing(self) -> list[int]:
        return [row for row in self.wanted if row not in self.marks]


def key_word_marks(surveys: dict[str, Survey]) -> tuple[MarksOf, str]:
    """The marks of the first model that predicts, and their legend. Not every model has any."""
    name = next((name for name in surveys if surveys[name].target is not None), None)
    if name is None or not table_state().jobs[name].has_key_words:
        return lambda rows: [[] for _ in rows], ""
    jobs: WeakKeyDictionary[Survey, SteppedJob[_MarksRun]]
    jobs = table_state().tab_data.setdefault("mark_jobs", WeakKeyDictionary())
    survey, run = surveys[name], table_state().jobs[name].run
    job = jobs.setdefault(survey, SteppedJob(_MarksRun(run.model, run.texts, survey.target)))

    def marks(rows: list[int]) -> list[list[Mark]]:
        """After Cancel, the remaining rows are listed unshaded."""
        job.run.wanted = rows
        job.finish_with_progress("Finding the key words", "marks")
        return [job.run.marks.get(row, []) for row in rows]

    return marks, LEGEND.format(whose=f"{name}'s" if len(surveys) > 1 else "each")
