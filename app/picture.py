"""The one way from a text to its picture, for a page's run and for the preview socket alike."""

from dataclasses import dataclass, field

import recent_results
import workload
from ssa_core import Analysis, Comparison, Replay, watch
from ssa_core.models.watch import built_in_frames
from ssa_core.patterns import Selection
from ssa_core.render.web.bundling import to_json
from ssa_core.results.analysis import for_target
from ssa_core.results.exports import interactive_scene
from ssa_core.results.replay import replay_scene
from widgets import model_cache
from widgets.advice import advice_on


@dataclass(frozen=True)
class PictureRequest:
    page: str  # "explore" with one model, "compare" with two, or "watch"
    text: str
    models: list[str] = field(default_factory=list)
    target: str | None = None
    user_frames: bool = False  # Watch plays the models of SSA_MODELS, and not its built-in frames
    selection: Selection = field(default_factory=Selection)  # of a transformer's heads

    @property
    def networks(self) -> int:
        """About how many networks will read the text."""
        return workload.REPLAY_NETWORKS if self.page == "watch" else networks_of(*self.models)


@dataclass(frozen=True)
class Picture:
    request: PictureRequest
    result: Analysis | Comparison[Analysis, Analysis] | Replay

    def to_json(self) -> str:
        """What web/hop-view.js draws."""
        if isinstance(self.result, Replay):
            return to_json({"replay": replay_scene(self.result)})
        scene = interactive_scene(self.result, self.request.selection)
        advice = advice_on(self.result) if isinstance(self.result, Analysis) else None
        return to_json({"scene": scene, "advice": advice})


def picture_for(request: PictureRequest) -> Picture:
    """Run the models. Raises SSAError for a text that one of them cannot read."""
    text, target = request.text, request.target
    match request.page, request.models:
        case "explore", [name]:
            return Picture(request, analyze(name, text, target))
        case "compare", [left, right]:
            comparison = analyze(left, text, target).against(analyze(right, text, target))
            return Picture(request, comparison)
        case "watch", _ if request.user_frames:
            return Picture(request, watch(list(model_cache.own_models().values()), text))
        case "watch", _:
            return Picture(request, built_in_frames().replay(text))
    raise ValueError(f"No page shows {request}.")


def analyze(model: str, text: str, target: str | None) -> Analysis:
    return for_target(recent_results.analyze(model_cache.model(model), text), target)


def networks_of(*models: str) -> int:
    """How many BiLSTMs would take about as long as these models."""
    slow = workload.TRANSFORMER_NETWORKS
    return sum(slow if model_cache.is_transformer(name) else 1 for name in models)
