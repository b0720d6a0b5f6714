"""The Tour: the paper one step at a time. Every caption is computed from the text at hand."""

from collections.abc import Callable
from dataclasses import dataclass

from ssa_core.analysis.model import Model
from ssa_core.analysis.result import Analysis
from ssa_core.arrays import Floats
from ssa_core.render.scene import Scene, scene_of
from ssa_core.store.twins import off_name
from ssa_core.tour.pictures import Matrix, Toy, matrix_of, toy_of
from ssa_core.wording import count, number, percent, short

Read = Callable[[str], Analysis]  # the visitor's text, by the checkpoint of that name


@dataclass(frozen=True)
class Step:
    caption: str
    formula: str  # LaTeX, with numbers but none of the visitor's words
    picture: Scene | Matrix | Toy
    parts: str = ""  # of a scene: which to show


def _words(read: Read) -> Step:
    result = read("sentiment")
    S = result.weights.vectors(result.ids)
    n, d = S.shape
    unknown = f" It does not know {len(result.unknown)} of them, which all get the same row."
    return Step(
        f"The text is cut into {count(n, 'token')}, and the model looks up {d} learned numbers for "
        f"each.{unknown if result.unknown else ' A word gets the same row wherever it stands.'}",
        _shaped("S", n, d) + r" = (w_1, \dots, w_n)",
        matrix_of(S, result.tokens, [f"{d} numbers"], "S"),
    )


def _states(read: Read) -> Step:
    result = read("sentiment")
    n, width = result.H.shape
    halves = [f"{width // 2} units reading {way}" for way in ("forwards", "backwards")]
    return Step(
        "One LSTM reads the rows forwards and another backwards. Each row of H joins their two "
        "states, so it describes a token together with everything around it.",
        _shaped("H", n, width)
        + r" = [\,\overrightarrow{\mathrm{LSTM}}(S),\ \overleftarrow{\mathrm{LSTM}}(S)\,]",
        matrix_of(result.H, result.tokens, halves, "H"),
    )


def _one_hop(read: Read) -> Step:
    result = read("sentiment-single")
    n, width = result.H.shape
    return Step(
        "A hop shares out a weight of 1 among the tokens, and takes the weighted mean of their "
        f"rows. This model has one hop, and gives most to {_top(result, result.A[0])}.",
        f"{_shaped('m', 1, width)} = {_shaped('a', 1, n)}\\ {_shaped('H', n, width)}",
        _scene(result),
        "text rows",
    )


def _many_hops(read: Read) -> Step:
    one, many = read("sentiment-single"), read("sentiment")
    r, width = many.M.shape
    peaks = count(len(set(many.A.argmax(axis=1).tolist())), "word")
    return Step(
        f"One hop must blend all that it reads into one mean, in which opposites can cancel. {r} "
        f"hops keep {r} means apart, and here they peak on {peaks}.{_accuracies(one, many)}",
        rf"{_shaped('m', 1, width)}\ \longrightarrow\ {_shaped('M', r, width)}",
        _scene(one, many),
        "text rows",
    )


def _attention(read: Read) -> Step:
    result = read("sentiment")
    (r, n), width, d_a = result.A.shape, result.H.shape[1], result.card.config.d_a
    hop = int(result.A.max(axis=1).argmax())
    W_s2, W_s1 = _shaped("W_{s2}", r, d_a), _shaped("W_{s1}", d_a, width)
    inner = rf"{W_s2} \tanh({W_s1}\ {_shaped('H^{T}', width, n)})"
    return Step(
        "A small network scores every token once for each hop, and softmax makes each row sum to "
        f"1. The sharpest here is hop {hop + 1}, on {_top(result, result.A[hop])}.",
        rf"{_shaped('A', r, n)} = \mathrm{{softmax}}({inner})",
        _scene(result),
        "text rows",
    )


def _embedding(read: Read) -> Step:
    result = read("sentiment")
    (r, n), width = result.A.shape, result.H.shape[1]
    names = [
        f"hop {i + 1} “{short(result.tokens[top], 12)}”"
        for i, top in enumerate(result.A.argmax(axis=1))
    ]
    return Step(
        f"Each hop's weighted mean of H is one row of the embedding M, named here by that hop's "
        f"top word. M is {r} by {width}, however long the text is.",
        f"{_shaped('M', r, width)} = {_shaped('A', r, n)}\\ {_shaped('H', n, width)}",
        matrix_of(result.M, names, [f"{width} numbers"], "M"),
    )


def _prediction(read: Read) -> Step:
    result = read("sentiment")
    p, M = _shaped("p", 1, len(result.logits)), _shaped("M", *result.M.shape)
    evidence = result.evidence.sum(axis=0)
    token = short(result.tokens[int(evidence.argmax())])
    push = f"“{token}” pushes that way most" if evidence.max() > 0 else "no token pushes that way"
    return Step(
        f"A two-layer classifier reads M and answers {result.label}, "
        f"{percent(result.probabilities[result.label])}. Where a hop looks does not say which way "
        f"it pushes, so this picture shows evidence: {push}.",
        rf"{p} = \mathrm{{softmax}}(\mathrm{{MLP}}({M}))",
        _scene(result),
        "text rows evidence",
    )


def _repeats(read: Read) -> Step:
    result = read(off_name("sentiment"))
    r, n = result.A.shape
    return Step(
        "This model was trained with nothing to keep its hops apart. A cell of AAᵀ is large where "
        f"two hops weigh the same words. Its hops overlap by {result.overlap:.2f}, "
        "where 1 means copies.",
        f"{_shaped('AA^{T}', r, r)} = {_shaped('A', r, n)}\\ {_shaped('A^{T}', n, r)}",
        _scene(result),
        "text rows square",
    )


def _penalty(read: Read) -> Step:
    result = read(off_name("sentiment"))
    toy = toy_of(result.A, result.tokens)
    return Step(
        "The penalty P asks AAᵀ to be the identity. Its diagonal wants each hop on one word "
        "(focus), and the rest wants no word shared. Drag the weights: can you bring P to 0?",
        rf"P = \|{_shaped('AA^{T}', 2, 2)} - I\|_F^2 = \text{{focus}} + \text{{shared}}",
        toy,
    )


def _why_not_kl(read: Read) -> Step:
    kl, own = read("sentiment-kl"), read("sentiment")
    a_i, a_j = (_shaped(hop, 1, len(kl.ids)) for hop in ("a_i", "a_j"))
    a, b = (number(float(side.A.max(axis=1).mean())) for side in (kl, own))
    return Step(
        "The paper first tried rewarding the KL divergence between hops. That asks them to "
        f"differ, but not to focus. Here a hop's top weight averages {a} with KL and {b} with P, "
        f"and the overlap is {kl.overlap:.2f} against {own.overlap:.2f}.",
        rf"-\underset{{i \ne j}}{{\mathrm{{mean}}}}\ \mathrm{{KL}}({a_i} \,\|\, {a_j})",
        _scene(kl, own),
        "text rows square",
    )


def _on_and_off(read: Read) -> Step:
    on, off = read("sentiment"), read(off_name("sentiment"))
    return Step(
        on.against(off).verdict + _accuracies(on, off),
        _loss(on),
        _scene(on, off),
        "text rows square",
    )


def _too_much(read: Read) -> Step:
    result = read("sentiment-strong")
    r, peaks = len(result.A), result.A.argmax(axis=1)
    ((_, backwards),) = result.weights.run([result.ids[::-1]])
    same = int((backwards.A[0].cpu().numpy().argmax(axis=1) == peaks).sum())
    return Step(
        f"With the paper's own λ, the overlap here is {result.overlap:.2f}. Feed in the words "
        f"backwards, and {same} of {r} hops peak at the same position as before. A hop that "
        "follows a position says nothing about the words.",
        _loss(result),
        _scene(result),
        "text rows square",
    )


def _roles(read: Read) -> Step:
    on, off = read("aspects"), read(off_name("aspects"))
    targets = list(on.answers)
    a, b = (side.card.scores[0].overlap for side in (on, off))
    return Step(
        f"A hop takes on a role when the task has a use for it. These two answer {len(targets)} "
        f"questions at once ({', '.join(targets)}), and no hop is tied to one. With the penalty, "
        f"the hops favour {_first_favourites(on)}. Over many reviews they overlap by "
        f"{a:.2f}, against {b:.2f} without it.",
        _loss(on),
        _scene(on, off),
        "text rows",
    )


STEPS: dict[str, Callable[[Read], Step]] = {
    "Words become vectors": _words,
    "A BiLSTM reads them into H": _states,
    "One hop": _one_hop,
    "Why one hop is not enough": _many_hops,
    "Many hops: A": _attention,
    "The embedding M": _embedding,
    "The prediction": _prediction,
    "Hops repeat one another": _repeats,
    "The penalty": _penalty,
    "Why not KL?": _why_not_kl,
    "Penalty on and off": _on_and_off,
    "Too much penalty": _too_much,
    "Hops find roles": _roles,
}


def step_of(title: str, text: str, model: Callable[[str], Model]) -> Step:
    return STEPS[title](lambda name: model(name).analyze(text))


def _scene(*results: Analysis) -> Scene:
    return scene_of([result.attention for result in results])


def _shaped(symbol: str, rows: int, columns: int) -> str:
    return rf"\underset{{{rows} \times {columns}}}{{{symbol}}}"


def _loss(result: Analysis) -> str:
    r, penalty = len(result.A), result.card.settings.penalty
    return rf"\text{{loss}} + {penalty:g}\,\|{_shaped('AA^{T}', r, r)} - I\|_F^2"


def _top(result: Analysis, weights: Floats) -> str:
    return f"“{short(result.tokens[int(weights.argmax())])}” ({number(float(weights.max()))})"


def _first_favourites(result: Analysis) -> str:
    return ", ".join(f"“{hop.words[0]}”" for hop in result.profile().hops)


def _accuracies(first: Analysis, second: Analysis) -> str:
    a, b = (side.card.scores[0] for side in (first, second))
    return f" On {a.split} they score {a.accuracy:.1%} and {b.accuracy:.1%}."
