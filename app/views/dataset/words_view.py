"""What the Words tab writes: each label's words, their figures, and what those mean."""

from itertools import groupby
from math import isnan

from ssa_core.common.formatting import count, format_signed, truncate
from ssa_core.corpus.label_words import LabelWord, LabelWordsRun
from ssa_core.render.shading import HOP_HUES

SHOWN_LEAKS = 3
FEW_TEXTS = 500
WORD_CHARACTERS, LABEL_CHARACTERS = 30, 60
MISSING = "–"

LEAK = (
    "A leak is a tag or a stock phrase that gives a label away here, but that new texts will lack. "
    "A word is marked if it keeps to one label, and is unrelated to that label's other words. An "
    "honest word can do that too, so read its texts."
)
NO_LEAK = (
    "No word looks like a leak: a tag that keeps to one label, whatever else its texts say. A rare "
    "one would not be marked, so look through the words too."
)


class WordsView:
    def __init__(self, run: LabelWordsRun, row: str, hops: int) -> None:
        """`row` is what the model's hops are called."""
        self._run, self._row, self._hops = run, row, hops
        self._places = {id(word): place for place, word in enumerate(run.words)}
        marked = [word for word in run.words if word.leak_dependence is not None]
        self.leaks = sorted(marked, key=lambda word: word.leak_dependence or 0)
        self._labelled = "labelled" if run.by_given_labels else "predicted as"

    def data(self, chosen: LabelWord) -> dict[str, object]:
        """The data of label-words.js. A word is known by its place among all."""
        by_label = {label: [*words] for label, words in groupby(self._run.words, lambda w: w.label)}
        sizes, meanings = self._run.label_sizes, self._meanings()
        in_order = dict.fromkeys([*(word.label for word in self.leaks), *by_label, *sizes])
        more = len(self.leaks) - SHOWN_LEAKS
        return {
            "leaks": [self._leak(word) for word in self.leaks[:SHOWN_LEAKS]],
            "more_leaks": f"The list of labels marks {more:,} more." if more > 0 else "",
            "no_leak": NO_LEAK,
            "caveats": self._caveats(),
            "heading": "Label" if self._run.by_given_labels else "Predicted label",
            "labels": [
                self._label(label, by_label.get(label, []), label == chosen.label)
                for label in in_order
                if sizes[label]
            ],
            "words": [self._word(word) | self._figures(word) for word in by_label[chosen.label]],
            "chosen": self._places[id(chosen)],
            "columns": self._columns(chosen.label),
            "meanings": [[title, text] for title, text in meanings.items()],
        }

    def _caveats(self) -> str:
        caveats = []
        if (texts := sum(self._run.label_sizes.values())) < FEW_TEXTS:
            caveats.append(f"In only {texts} texts, many words go with a label by chance.")
        if not self._run.by_given_labels:
            caveats.append("Without given labels, a leak shows only if the predictions follow it.")
        return " ".join(caveats)

    def _word(self, word: LabelWord) -> dict[str, object]:
        return {
            "place": self._places[id(word)],
            "word": truncate(word.word, WORD_CHARACTERS),
            "is_leak": word.leak_dependence is not None,
        }

    def _label(self, label: str, words: list[LabelWord], is_chosen: bool) -> dict[str, object]:
        name = truncate(label, LABEL_CHARACTERS)
        return {"name": name, "words": list(map(self._word, words)), "is_chosen": is_chosen}

    def _leak(self, word: LabelWord) -> dict[str, object]:
        label, others = truncate(word.label, LABEL_CHARACTERS), len(word.other_rows)
        own = f"{len(word.own_rows):,} of the {self._run.label_sizes[word.label]:,} texts"
        rest = f", and in {count(others, 'other') if others else 'no other'}."
        if not isnan(word.flips):
            rest += f" Added to other texts, it flips {word.flips:.0%} of them to that label."
        return self._word(word) | {"sentence": [f" is in {own} {self._labelled} ", label, rest]}

    def _figures(self, word: LabelWord) -> dict[str, object]:
        has_colour = word.hop is not None and self._hops <= len(HOP_HUES)
        return {
            "texts": f"{len(word.own_rows):,}",
            "others": f"{len(word.other_rows):,}",
            "hop": word.hop,
            "hue": HOP_HUES[word.hop or 0] if has_colour else "blue",
            "evidence": MISSING if isnan(word.evidence) else format_signed(word.evidence),
            "flips": MISSING if isnan(word.flips) else f"{word.flips:.0%}",
            "bar": 0 if isnan(word.flips) else word.flips,
        }

    def _columns(self, label: str) -> dict[str, list[str]]:
        """The title of each column that the model can fill, and the small line under it."""
        size, total = self._run.label_sizes[label], sum(self._run.label_sizes.values())
        columns = {
            "word": ["Word", f"for {truncate(label, LABEL_CHARACTERS)}"],
            "texts": ["Texts", f"of {size:,}"],
            "others": ["Others", f"of {total - size:,}"],
        }
        if self._hops > 1:
            columns["hop"] = [self._row.title(), "reads it"]
        if self._run.has_evidence:
            columns["evidence"] = ["Evidence", "mean"]
        return columns | {"flips": ["Flips", "if added"]}

    def _meanings(self) -> dict[str, str]:
        sampled, row = count(self._run.other_texts, "text"), self._row
        meanings = {
            "Texts, Others": f"How many texts have the word, of those {self._labelled} this and of "
            "the rest. The word that best tells them apart comes first. These are counts: they do "
            "not show that the model uses the word, and small ones can be chance. Punctuation is "
            "left out."
        }
        if self._hops > 1:
            which = "head of the last layer" if row == "head" else row
            meanings[row.title()] = (
                f"The {which} that gives the word most weight, if that is well above an even "
                "share. A word can matter although none does."
            )
        if self._run.has_evidence:
            meanings["Evidence"] = (
                "How far the word pushes towards the label, in a sample of its texts that are "
                "predicted so. It is an estimate, and can be low for a word that the model relies "
                "on, whose effect may show at its neighbours."
            )
        meanings["Flips"] = (
            f"The word is added to up to {sampled} of other labels. This is the share of them that "
            "then get this label, beyond those that get it anyway. A high figure means that the "
            "model relies on the word, and not that it is wrong to. A low one means only that the "
            "word does not outweigh the rest of a text."
        )
        return meanings | {"Possible leak": LEAK}
