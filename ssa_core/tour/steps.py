"""The Tour: the paper one step at a time. Every caption is computed from the text at hand."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ssa_core.common.arrays import Floats
from ssa_core.common.formatting import count, format_number, percent, truncate
from ssa_core.models.model import Model
from ssa_core.models.watch import built_in_frames
from ssa_core.render.hop_colours import hop_hues
from ssa_core.render.replay_scene import ReplayScene
from ssa_core.render.scene import Scene, build_scene
from ssa_core.results.analysis import Analysis, forward_pass_of
from ssa_core.results.comparison import peak_words
from ssa_core.results.replay import replay_scene
from ssa_core.store import registry
from ssa_core.store.card import Card
from ssa_core.store.twins import off_name
from ssa_core.tour.diagrams import Matrix, Queries, Toy, build_matrix, build_toy

MIN_ACCURACY_GAIN = 0.005
MIN_DIFFERENCE = 0.03  # two weights or overlaps that are closer than this are called about equal

CHECKPOINT = registry.APP_DEFAULT  # a step that needs another says so

Analyze = Callable[[str], Analysis]  # analyses the visitor's text with the named checkpoint


@dataclass(frozen=True)
class Step:
    caption: str
    formula: str  # LaTeX, with numbers but none of the visitor's words
    picture: Scene | ReplayScene | Matrix | Queries | Toy | Analysis  # the last for What if
    parts: str = ""  # the parts of a scene to show, separated by spaces


def _the_problem(analyze: Analyze) -> Step:
    result = analyze(CHECKPOINT)
    (r, n), width = result.A.shape, result.H.shape[1]
    return Step(
        f"A classifier needs one summary of a fixed size, whether a text has {count(n, 'token')} "
        f"or a thousand. A mean of all the words would blur them, so the checkpoint {CHECKPOINT} "
        f"uses attention: each of its {r} hops chooses some words, and keeps a summary of those. "
        "This picture is the map of the tour: click a title to go to that part.",
        rf"{_shaped('S', n, _card(result).config.d)} \to {_shaped('H', n, width)} \to "
        + _shaped("M", r, width),
        _scene(result),
        "flow",
    )


def _word_vectors(analyze: Analyze) -> Step:
    result = analyze(CHECKPOINT)
    forward = forward_pass_of(result)
    S = forward.backend.word_vectors(forward.encoded)
    n, d = S.shape
    remark = "A word gets the same row wherever it stands."
    if unknown := len(result.unknown):
        remark = f"It does not know {unknown} of them (dotted), and has one row for all such."
    return Step(
        f"The text is split into {count(n, 'token')}, and the model looks up {d} learned numbers "
        f"for each. {remark}",
        _shaped("S", n, d) + r" = (w_1, \dots, w_n)",
        build_matrix(S, result.tokens, [f"{d} numbers"], "S", result.unknown),
    )


def _hidden_states(analyze: Analyze) -> Step:
    result = analyze(CHECKPOINT)
    n, width = result.H.shape
    halves = [f"{width // 2} units reading {way}" for way in ("forwards", "backwards")]
    return Step(
        "One LSTM reads the rows forwards and another backwards. Each row of H joins their two "
        "states, so it describes a token together with everything around it.",
        _shaped("H", n, width)
        + r" = [\,\overrightarrow{\mathrm{LSTM}}(S),\ \overleftarrow{\mathrm{LSTM}}(S)\,]",
        build_matrix(result.H, result.tokens, halves, "H"),
    )


def _one_hop_or_many(analyze: Analyze) -> Step:
    one, many = analyze("sentiment-single"), analyze("sentiment")
    (r, width), n = many.M.shape, len(many.tokens)
    a, b = (_card(side).scores[0] for side in (one, many))
    is_better = b.accuracy - a.accuracy >= MIN_ACCURACY_GAIN
    gain = "raise accuracy" if is_better else "show more, and score no higher"
    m = f"{_shaped('m', 1, width)} = {_shaped('a', 1, n)}"
    return Step(
        "A hop shares out a weight of 1, and takes one mean, in which opposites can cancel. This "
        f"step needs two other checkpoints, {one.name} and {many.name}. Alone, "
        f"a hop gives most to {_top_token(one, one.A[0])}; {r} hops keep {r} means, and peak on "
        f"{count(peak_words(many.attention), 'word')}. On {a.split} one hop scores "
        f"{a.accuracy:.1%} and {r} hops {b.accuracy:.1%}: with one yes-or-no label, "
        f"more hops {gain}.",
        rf"{m}\,H\ \longrightarrow\ {_shaped('M', r, width)}",
        _scene(one, many),
        "text rows",
    )


def _attention(analyze: Analyze) -> Step:
    result = analyze(CHECKPOINT)
    (r, n), width, d_a = result.A.shape, result.H.shape[1], _card(result).config.d_a
    hop = int(result.A.max(axis=1).argmax())
    W_s2, W_s1 = _shaped("W_{s2}", r, d_a), _shaped("W_{s1}", d_a, width)
    inner = rf"{W_s2} \tanh({W_s1}\ {_shaped('H^{T}', width, n)})"
    return Step(
        "This is the attention. A small network scores every token once for each hop, and "
        "softmax makes each row sum to 1, even where the hop finds nothing. The sharpest here is "
        f"hop {hop + 1}, on {_top_token(result, result.A[hop])}.",
        rf"{_shaped('A', r, n)} = \mathrm{{softmax}}({inner})",
        _scene(result),
        "text rows",
    )


def _embedding(analyze: Analyze) -> Step:
    result = analyze(CHECKPOINT)
    (r, n), width = result.A.shape, result.H.shape[1]
    names = [
        f"hop {i + 1} “{truncate(result.tokens[top], 12)}”"
        for i, top in enumerate(result.A.argmax(axis=1))
    ]
    return Step(
        f"Each hop's weighted mean of H is one row of the embedding M, named here by that hop's "
        f"top word. M is {r} by {width}, however long the text is.",
        f"{_shaped('M', r, width)} = {_shaped('A', r, n)}\\ {_shaped('H', n, width)}",
        build_matrix(result.M, names, [f"{width} numbers"], "M"),
    )


def _prediction(analyze: Analyze) -> Step:
    result = analyze(CHECKPOINT)
    p, M = _shaped("p", 1, len(result.probabilities)), _shaped("M", *result.M.shape)
    evidence = result.evidence.sum(axis=0)
    token = truncate(result.tokens[int(evidence.argmax())])
    push = f"“{token}” pushes that way most" if evidence.max() > 0 else "no token pushes that way"
    return Step(
        f"A two-layer classifier reads M and answers {result.label}, "
        f"{percent(result.probabilities[result.label])}. Where a hop looks does not say which way "
        f"it pushes, so this picture shows evidence: {push}.",
        rf"{p} = \mathrm{{softmax}}(\mathrm{{MLP}}({M}))",
        _scene(result),
        "text rows evidence",
    )


def _penalty_on_and_off(analyze: Analyze) -> Step:
    on, off = analyze(CHECKPOINT), analyze(off_name(CHECKPOINT))
    (r, n), a, b = on.A.shape, _card(on).scores[0], _card(off).scores[0]
    return Step(
        f"This step adds the twin {off.name}, trained with no penalty. A cell of AAᵀ is large "
        f"where two hops weigh the same words. {on.against(off).verdict} On {a.split} it scores "
        f"{a.accuracy:.1%} with the penalty and {b.accuracy:.1%} without.",
        f"{_shaped('AA^{T}', r, r)} = {_shaped('A', r, n)}\\ {_shaped('A^{T}', n, r)}",
        _scene(on, off),
        "text rows square",
    )


def _penalty(analyze: Analyze) -> Step:
    result = analyze(off_name(CHECKPOINT))
    toy = build_toy(result.A, result.tokens)
    return Step(
        "The penalty P asks AAᵀ to be the identity: each hop on one word, and no word shared. "
        f"Here are the two hops of the twin {result.checkpoint} that overlap most, on their top "
        "words only, rescaled to sum to 1. Drag the weights: can you bring P to 0?",
        rf"P = \|{_shaped('AA^{T}', 2, 2)} - I\|_F^2 = \text{{spreading}} + \text{{sharing}}",
        toy,
    )


def _why_not_kl(analyze: Analyze) -> Step:
    kl, frobenius = analyze("sentiment-kl"), analyze("sentiment")
    a_i, a_j = (_shaped(hop, 1, len(kl.tokens)) for hop in ("a_i", "a_j"))
    a, b = (float(side.A.max(axis=1).mean()) for side in (kl, frobenius))
    focused = _compare_phrase(a, b, "focused")
    alike = _compare_phrase(kl.overlap, frobenius.overlap, "alike")
    return Step(
        "The paper first tried rewarding the KL divergence between hops, found it unstable, and "
        f"chose P. This step needs two other checkpoints, {kl.name} and {frobenius.name}. On this "
        f"text KL's hops are {focused} P's (mean top weight {a:.2f} against "
        f"{b:.2f}), and {alike} P's (overlap {kl.overlap:.2f} against {frobenius.overlap:.2f}).",
        rf"-\underset{{i \ne j}}{{\mathrm{{mean}}}}\ \mathrm{{KL}}({a_i} \,\|\, {a_j})",
        _scene(kl, frobenius),
        "text rows square",
    )


def _too_much_penalty(analyze: Analyze) -> Step:
    result = analyze("sentiment-strong")
    forward = forward_pass_of(result)
    r, peaks, ids = len(result.A), result.A.argmax(axis=1), forward.encoded
    ((_, backwards),) = forward.backend.outputs([ids[::-1]])
    same_peak = backwards.A.argmax(axis=1) == peaks
    fixed = int((same_peak & (ids[peaks] != ids[::-1][peaks])).sum())
    lesson = "They follow a position, and say" if fixed > 1 else "It follows a position, and says"
    lesson = f"{lesson} nothing about the words." if fixed else "Try a longer text."
    return Step(
        f"This step needs another checkpoint, {result.name}, with the paper's own λ. Its overlap "
        f"here is {result.overlap:.2f}. Feed in the words backwards, and {fixed} of {r} hops peak "
        "at the same place as before, on another word. " + lesson,
        _loss_formula(result),
        _scene(result),
        "text rows square",
    )


def _roles(analyze: Analyze) -> Step:
    on, off = analyze("aspects"), analyze(off_name("aspects"))
    targets = list(on.answers)
    a, b = (_card(side).scores[0].overlap for side in (on, off))
    return Step(
        f"A hop takes on a role when the task has a use for it. This step needs {on.name} and its "
        f"twin, which answer {len(targets)} questions at once ({', '.join(targets)}), and no hop "
        f"is tied to one. With the penalty, the hops favour {_first_favourites(on)}. Over many "
        f"reviews they overlap by {a:.2f}, against {b:.2f} without it.",
        _loss_formula(on),
        _scene(on, off),
        "text rows",
    )


def _watch(analyze: Analyze) -> Step:
    replay = built_in_frames().replay(analyze(CHECKPOINT).text)
    scene, r = replay_scene(replay), len(replay.at([0, 0]).A)
    return Step(
        f"This step needs {len(scene.frames)} other, smaller networks, from runs that differ only "
        "in λ. Play the training, or raise λ, and see what becomes of the hops on your text.",
        rf"\text{{loss}} + \lambda\,\|{_shaped('AA^{T}', r, r)} - I\|_F^2",
        scene,
        "text rows square",
    )


def _transformers(analyze: Analyze) -> Step:
    result = analyze(CHECKPOINT)
    (r, n), (pane,) = result.A.shape, build_scene([result.attention]).panes
    hops, head = _shaped("W_{s2}K^{T}", r, n), _shaped("QK^{T}", n, n)
    return Step(
        f"In a transformer's terms the {r} hops are queries: learned once, the same for every "
        f"text, and matched with each token's key in K. That makes {count(r * n, 'weight')} here. "
        f"A transformer makes a query of each token too, so one head alone has {n * n:,}.",
        rf"{hops}\quad\text{{against}}\quad {head}",
        Queries(pane.labels, pane.maps["attention"].hops, hop_hues(pane)),
    )


def _test_it(analyze: Analyze) -> Step:
    result = analyze(CHECKPOINT)
    return Step(
        "Attention shows where the network looks, and that is not always why it answers as it "
        "does. So end with a test: strike out words or switch hops off, and the network answers "
        f"again. With everything in place it says {result.label}, "
        f"{percent(result.probabilities[result.label])}.",
        rf"p = \mathrm{{softmax}}(\mathrm{{MLP}}({_shaped('M', *result.M.shape)}))",
        result,
    )


class StepDefinition(NamedTuple):
    numbers: tuple[int, ...]  # its `step` values in a URL, which must never change
    build: Callable[[Analyze], Step]
    stage: str  # the part of the network that it is about, which the map marks


STEPS = {
    "The problem: one summary for a whole text": StepDefinition((16,), _the_problem, ""),
    "Words become vectors": StepDefinition((1,), _word_vectors, "words"),
    "A BiLSTM reads them into H": StepDefinition((2,), _hidden_states, "H"),
    "Attention, in many hops: A": StepDefinition((5,), _attention, "A"),
    "The embedding M": StepDefinition((6,), _embedding, "M"),
    "The prediction": StepDefinition((7,), _prediction, "answer"),
    "Hops repeat one another: penalty on and off": StepDefinition(
        (8, 11), _penalty_on_and_off, "A"
    ),
    "The penalty": StepDefinition((9,), _penalty, "A"),
    "One hop, and why have more": StepDefinition((3, 4), _one_hop_or_many, "A"),
    "Why not KL?": StepDefinition((10,), _why_not_kl, "A"),
    "Too much penalty": StepDefinition((12,), _too_much_penalty, "A"),
    "Hops find roles": StepDefinition((13,), _roles, "A"),
    "Watch the hops part": StepDefinition((14,), _watch, "A"),
    "From hops to transformers": StepDefinition((15,), _transformers, "A"),
    "Do the words matter? Test it": StepDefinition((17,), _test_it, "answer"),
}


def build_step(title: str, text: str, model: Callable[[str], Model]) -> Step:
    return STEPS[title].build(lambda name: model(name).analyze(text))


def _scene(*results: Analysis) -> Scene:
    return build_scene([result.attention for result in results])


def _card(result: Analysis) -> Card:
    return forward_pass_of(result).backend.card


def _shaped(symbol: str, rows: int, columns: int) -> str:
    """Write a LaTeX symbol with its shape under it."""
    return rf"\underset{{{rows} \times {columns}}}{{{symbol}}}"


def _loss_formula(result: Analysis) -> str:
    r, penalty = len(result.A), _card(result).settings.penalty
    return rf"\text{{loss}} + {penalty:g}\,\|{_shaped('AA^{T}', r, r)} - I\|_F^2"


def _top_token(result: Analysis, weights: Floats) -> str:
    token = truncate(result.tokens[int(weights.argmax())])
    return f"“{token}” ({format_number(float(weights.max()))})"


def _first_favourites(result: Analysis) -> str:
    return ", ".join(f"“{hop.words[0]}”" for hop in forward_pass_of(result).backend.profile.hops)


def _compare_phrase(first: float, second: float, quality: str) -> str:
    """Compare two values in words, after rounding them to the two decimals that are shown."""
    gap = round(100 * first) - round(100 * second)
    if abs(gap) < 100 * MIN_DIFFERENCE:
        return f"about as {quality} as"
    return f"{'more' if gap > 0 else 'less'} {quality} than"
