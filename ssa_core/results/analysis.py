"""`Analysis`: a view that keeps its model, and so has a prediction, evidence and what-ifs."""

import math
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ssa_core.attention import Attention, Evidence, Prediction, top_indices, top_k_prediction
from ssa_core.backend import NO_EMBEDDING, Backend, TextOutput, TokenisedText
from ssa_core.common.arguments import as_list, require_index
from ssa_core.common.arrays import Encoded, Floats, Indices
from ssa_core.common.errors import SSAError, Unsupported, quoted
from ssa_core.patterns import Selection
from ssa_core.render.stats import query_title
from ssa_core.results.deletion import Deletion, deletion_of
from ssa_core.results.head_rows import heads_kept, select
from ssa_core.results.view import View
from ssa_core.tables.labels import match_spellings

_SHOWN_NEXT_TOKENS = 5


@dataclass(frozen=True, eq=False)
class ForwardPass:
    """One text through one model, which the analyses of all its targets share."""

    name: str  # the model's
    backend: Backend
    tokens: TokenisedText
    encoded: Encoded
    output: TextOutput


class Analysis(View):
    """A model's attention, prediction and evidence for one text. Get one from `Model.analyze`.

    Asking for what the model cannot give, such as the `label` of one that returns A alone, raises
    `SSAError` with the reason, and `hasattr` is false for it.

    Example:
        >>> result = ssa_core.load("sentiment").analyze("The soup was cold.")
        >>> result.label, result.A.shape
        ('negative', (8, 5))
    """

    def __init__(self, forward: ForwardPass, target: str | None = None) -> None:
        self._forward, self._backend = forward, forward.backend
        self._target = next(iter(forward.backend.outcomes), "") if target is None else target

    @property
    def checkpoint(self) -> str:
        """The name of the model that read the text, which is also `name`."""
        return self._forward.name

    @property
    def text(self) -> str:
        """The text that was read."""
        return self._forward.tokens.text

    @cached_property
    def tokens(self) -> list[str]:
        """The n tokens. Those of a checkpoint are slices of the text, as typed.

        A transformer's are spelled as its vocabulary has them.
        """
        has_own_spelling = self._forward.output.patterns is not None
        return list(self._attention.tokens if has_own_spelling else self._forward.tokens.typed)

    @property
    def unknown(self) -> list[int]:
        """The positions of the tokens that are outside the model's vocabulary, where it says so."""
        return list(self._attention.unknown)

    @property
    def read_as(self) -> dict[int, str]:
        """The word that the model read in place of each typo or emoji, by the token's position."""
        return dict(self._attention.read_as)

    @property
    def H(self) -> Floats:
        """The encoder's state for each token, of shape (n, 2u)."""
        if self._forward.output.H is None:
            raise self._backend.unsupported("does not give the states H")
        return self._forward.output.H

    @property
    def A(self) -> Floats:
        """A copy of each hop's weight on each token, of shape (r, n)."""
        return self._forward.output.A.copy()

    @property
    def M(self) -> Floats:
        """The sentence embedding AH, of shape (r, 2u)."""
        if self._forward.output.M is None:
            raise self._backend.unsupported(NO_EMBEDDING)
        return self._forward.output.M

    @property
    def target(self) -> str:
        """The name of the target (the question) that `label`, `evidence` and `what_if` answer."""
        self._backend.require_outcomes()
        return self._target

    @cached_property
    def answers(self) -> dict[str, "Analysis"]:
        """An analysis of this text for each of the model's targets, by the target's name.

        Example:
            >>> ssa_core.load("aspects").analyze("The waiter was rude.").answers["service"].label
            'negative'
        """
        return {target: Analysis(self._forward, target) for target in self._backend.outcomes}

    @property
    def label(self) -> str:
        """The predicted label, or a decoder's likeliest next token."""
        return self._labels[self._ranking[0]]

    @property
    def runner_up(self) -> str:
        """The second most likely label."""
        return self._labels[self._ranking[1]]

    @cached_property
    def probabilities(self) -> dict[str, float]:
        """Each label's probability, in the model's order of labels."""
        return self._prediction.probabilities

    @cached_property
    def evidence(self) -> Floats:
        """How much each attention weight pushes the prediction towards `label`, of shape (r, n).

        It is A ⊙ ∂margin/∂A, where the margin is the logit of `label` less that of `runner_up`, so
        a negative value pushes towards `runner_up`. A transformer's evidence is for this layer and
        query alone: `token_evidence` has the sum over all.
        """
        towards, against = (self._columns.start + index for index in self._ranking)
        return self._backend.evidence(self._forward.output, towards, against)

    @property
    def token_evidence(self) -> Floats:
        """How each token pushes towards `label`, of shape (n,).

        It is `evidence` summed over the hops, or over a transformer's layers, heads and queries.
        """
        # `View` reads this from `attention`, which here would also run every ablation.
        summed, patterns = self.evidence.sum(axis=0), self._forward.output.patterns
        return np.array(summed if patterns is None else patterns.token_evidence)

    @cached_property
    def attention(self) -> Attention:
        """The frozen data that pictures and files are made from.

        :meta private:
        """
        fields: dict[str, Any] = {"H": self._forward.output.H}
        with suppress(Unsupported):
            fields["evidence"] = Evidence(self.evidence, self.label, self.runner_up)
        with suppress(Unsupported):
            fields["ablation_drops"] = self._ablation_drops()
        with suppress(Unsupported):
            fields["profile"] = self._backend.profile
        return select(replace(self._attention, **fields), self._selection)

    def what_if(
        self,
        without_words: Iterable[int] = (),
        without_hops: Iterable[int] = (),
        without_heads: Iterable[tuple[int, int]] = (),
    ) -> Prediction:
        """Predict again, with some tokens removed or some hops switched off.

        Args:
            without_words: Positions among `tokens`, from 0. The rest is read as a text of its own.
            without_hops: Hops, from 0, whose rows of M are set to zero. For a transformer they
                are heads of this layer.
            without_heads: A transformer's heads, each as (layer, head) from 0, whose outputs are
                set to zero.

        Returns:
            The new prediction, with `label` and `probabilities`.

        Example:
            >>> result = ssa_core.load("sentiment").analyze("It was not good.")
            >>> result.label, result.what_if(without_words=[2]).label
            ('negative', 'positive')
        """
        r, n = self._forward.output.A.shape
        words = [require_index(word, n, "token") for word in as_list(without_words)]
        hops = [require_index(hop, r, "hop") for hop in as_list(without_hops)]
        removable = set(self._backend.removable(self._forward.encoded).tolist())
        if words and removable <= set(words):
            raise SSAError("Every word is struck out, so nothing is left to read. Keep one.")
        if special := set(words) - removable:
            word = min(special)
            raise SSAError(
                f"Token {word} is {quoted(self.tokens[word])}, which the model expects in its "
                "place. Strike out only words."
            )
        rest, heads = np.delete(self._forward.encoded, words, axis=0), as_list(without_heads)
        if self.layer is not None:
            heads += [(self.layer, hop) for hop in hops]
        if heads:
            kept = heads_kept(heads, *self.patterns.shape[:2])
            return Prediction.of(self._logits_without_heads(rest, kept[None])[0], self._labels)
        if not hops:
            return Prediction.of(self._backend.logits([rest], self.target)[0], self._labels)
        ((_, output),) = self._backend.outputs([rest])
        kept = np.ones((1, r), dtype=np.float32)
        kept[0, hops] = 0
        return Prediction.of(self._backend.ablate(output, kept)[0, self._columns], self._labels)

    def head_importance(self, exact: bool = True) -> Floats:
        """Measure how much each head of a transformer supports the prediction.

        Args:
            exact: True reads the text once for each head, with that head switched off. False sums
                each head's evidence, which is instant, but on some texts far from right.

        Returns:
            An array of shape (layers, heads): how far the margin of `label` over `runner_up` falls.
        """
        if not exact:
            self.evidence  # noqa: B018 (raises if there is none)
            return np.array(self._patterns.head_evidence)
        shape, (best, runner_up) = self.patterns.shape[:2], self._ranking
        each_off = 1 - np.eye(math.prod(shape), dtype=np.float32).reshape(-1, *shape)
        logits = self._logits_without_heads(self._forward.encoded, each_off)
        before = self._forward.output.logits
        drops = (before[best] - before[runner_up]) - (logits[:, best] - logits[:, runner_up])
        return np.asarray(drops).reshape(shape)

    def deletion(self) -> Deletion:
        """Test whether the top words matter, by deleting more and more of them.

        Returns:
            The label's probability as words are removed by evidence (where there is any), by
            attention and at random, with a verdict in one sentence.

        Example:
            >>> list(ssa_core.load("sentiment").analyze("The soup was cold.").deletion().curves)
            ['evidence', 'attention', 'random']
        """
        encoded, rankings = self._forward.encoded, token_rankings(self)
        found = deletion_of(self._backend, encoded, rankings, self._prediction, self.target)
        whose = query_title(self._attention, " The attention is that of “{word}” in layer {layer}.")
        return replace(found, verdict=found.verdict + whose)

    def _logits_without_heads(self, text: Encoded, kept: Floats) -> Floats:
        self._backend.require_outcomes()
        return self._backend.logits_without_heads(text, kept)

    @property
    def _selection(self) -> Selection:
        return Selection(self._forward.output.layer, self._forward.output.query)

    def _selected(self, selection: Selection) -> Self:
        output = self._forward.output.at(selection)
        return type(self)(replace(self._forward, output=output), self._target)

    @cached_property
    def _attention(self) -> Attention:  # type: ignore[override]
        forward = self._forward
        several = self.answers if len(self._backend.targets) > 1 else {}
        attention = Attention(
            forward.name,
            tuple(forward.tokens.typed),
            tuple(forward.tokens.gaps),
            forward.output.A,
            text=self.text,
            row=self._backend.row,
            notes=forward.output.notes,
            M=forward.output.M,
            idle=forward.output.idle,
            settings=self._backend.settings,
            prediction=self._shown_prediction if self._backend.outcomes else None,
            patterns=forward.output.patterns,
            answers={target: answer._prediction for target, answer in several.items()},
            target=self._target if several else "",
            sole_target="" if several else self._target,
        )
        attention = self._backend.annotate(attention, forward.tokens, forward.encoded)
        return select(attention, self._selection)

    def _ablation_drops(self) -> tuple[float, ...]:
        """The drop in the label's log-odds as each hop is switched off."""
        r, best = len(self._forward.output.A), self._ranking[0]
        kept = 1 - np.eye(r + 1, r, dtype=np.float32)  # the last row keeps them all
        logits = self._backend.ablate(self._forward.output, kept)[:, self._columns].astype(float)
        odds = logits[:, best] - np.logaddexp.reduce(np.delete(logits, best, axis=1), axis=1)
        return tuple((odds[-1] - odds[:-1]).tolist())

    @cached_property
    def _columns(self) -> slice:
        return self._backend.logit_slice(self._target)

    @property
    def _labels(self) -> list[str]:
        return self._backend.outcomes[self.target]

    @property
    def _prediction(self) -> Prediction:
        return Prediction.of(self._forward.output.logits[self._columns], self._labels)

    @property
    def _shown_prediction(self) -> Prediction:
        """The prediction for pictures and files, which keep only a decoder's likeliest tokens."""
        if self._backend.targets:
            return self._prediction
        return top_k_prediction(self._forward.output.logits, self._labels, _SHOWN_NEXT_TOKENS)

    @cached_property
    def _ranking(self) -> list[int]:
        """The indices of the label and the runner-up."""
        return top_indices(self._forward.output.logits[self._columns], 2)

    def __repr__(self) -> str:
        r, n = self._forward.output.A.shape
        label = f"{self.label!r}, " if self._backend.outcomes else ""
        rows = f"{r} {self._backend.row}s"
        return f"<Analysis by {self.checkpoint!r}: {label}{rows} over {n} tokens>"


def token_rankings(result: Analysis) -> dict[str, Indices]:
    """The tokens that can be removed, from most to least important, by evidence and attention."""
    forward, scores = result._forward, {}
    with suppress(Unsupported):
        scores["evidence"] = result.token_evidence
    scores["attention"] = result.A.sum(axis=0)
    removable = forward.backend.removable(forward.encoded)
    return {
        name: removable[np.argsort(-values[removable], kind="stable")]
        for name, values in scores.items()
    }


def matching_target(targets: Collection[str], wanted: str) -> str | None:
    """Find the target called `wanted`, ignoring case and spacing. None if there is none."""
    return wanted if wanted in targets else match_spellings([wanted], list(targets)).get(wanted)


def for_target(result: Analysis, target: str | None) -> Analysis:
    """Return a result's answer for `target`, or the result itself if it has no such target.

    That fallback is never silent: a picture names the target that it shows.
    """
    found = matching_target(result.answers, target) if target else None
    return result if found is None else result.answers[found]


def attention_without_evidence(result: Analysis) -> Attention:
    """Return a result's `Attention` without the costly parts: H, evidence, ablations, profile."""
    return result._attention


def forward_pass_of(result: Analysis) -> ForwardPass:
    """Return a result's backend, tokens and output, to run the model on variants of the text."""
    return result._forward
