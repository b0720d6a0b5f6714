"""The one way from a text to its picture, for a page's run and for the preview socket alike."""

from dataclasses import dataclass, field

import recent_results
import workload
from ssa_core import Analysis, Comparison, Replay, watch
from ssa_core.common import limits
from ssa_core.corpus.line_reader import LineReader
from ssa_core.models.watch import built_in_frames
from ssa_core.patterns import Selection
from ssa_core.render.line_rows import LineRow, build_line_row
from ssa_core.render.replay_scene import FrameRequest, ReplayScene, SingleFrame
from ssa_core.render.scene import Scene
from ssa_core.render.web.bundling import to_json
from ssa_core.results.analysis import attention_without_evidence, for_target
from ssa_core.results.exports import interactive_scene
from ssa_core.results.replay import replay_scene
from ssa_core.tour.steps import STEPS, Step, build_step
from widgets import model_cache
from widgets.advice import advice_on
from widgets.what_if import strongest_word, what_if_data

Result = Analysis | Comparison[Analysis, Analysis] | Replay | SingleFrame | Step


@dataclass(frozen=True)
class PictureRequest:
    page: str  # "explore" or "what-if" with one model, "compare" with two, "watch" or "tour"
    text: str = ""  # empty where only `changed_lines` are wanted
    models: list[str] = field(default_factory=list)
    target: str | None = None
    user_frames: bool = False  # Watch plays the models of SSA_MODELS, and not its built-in frames
    selection: Selection = field(default_factory=Selection)  # of a transformer's heads
    step: str = ""  # the title of one of the Tour's
    changed_lines: list[str] = field(default_factory=list)  # for the list of one text a line
    frame: FrameRequest | None = None  # the one on screen, which will do for a key in a long text

    @property
    def slowness(self) -> int:
        """About how many BiLSTM checkpoints would take as long to read the text."""
        if self.page in ("watch", "tour"):
            return workload.REPLAY_SLOWNESS
        return model_cache.slowness(*self.models)


@dataclass(frozen=True)
class Picture:
    request: PictureRequest
    result: Result | None
    changed_rows: list[LineRow] = field(default_factory=list)  # of the request's `changed_lines`

    def to_json(self) -> str:
        """All that depends on the text, under the names by which the components take it."""
        rows = {"changed_rows": self.changed_rows} if self.changed_rows else {}
        return to_json(self._content() | rows)

    def _content(self) -> dict[str, object]:
        match self.result:
            case None:
                return {}
            case Step(caption, formula, picture):
                return {"caption": caption, "formula": formula} | _content_of_step(picture)
            case Replay():
                return {"replay": replay_scene(self.result)}
            case SingleFrame():
                return {"single_frame": self.result}
            case Analysis() if self.request.page == "what-if":
                return what_if_data(self.result, strongest_word(self.result))
            case result:
                scene = interactive_scene(result, self.request.selection)
                advice = advice_on(result) if isinstance(result, Analysis) else None
                return {"scene": scene, "advice": advice}


def _content_of_step(picture: object) -> dict[str, object]:
    match picture:
        case Scene():
            return {"scene": picture}
        case ReplayScene():
            return {"replay": picture}
        case Analysis():
            return what_if_data(picture, strongest_word(picture))
    return vars(picture)


def picture_for(request: PictureRequest) -> Picture:
    """Run the models. Raises SSAError for a text that one of them cannot read."""
    if not request.changed_lines:
        return Picture(request, _result_for(request))
    if not request.models or len(request.changed_lines) > limits.LINES:
        raise ValueError(f"No list shows {request}.")
    result = _result_for(request) if request.text else None
    return Picture(request, result, _changed_rows(request, result))


def _result_for(request: PictureRequest) -> Result:
    text, target = request.text, request.target
    match request.page, request.models:
        case "explore" | "what-if", [name]:
            return analyze(name, text, target)
        case "compare", [left, right]:
            return analyze(left, text, target).against(analyze(right, text, target))
        case "watch", [] if request.user_frames:
            return watch(list(model_cache.own_models().values()), text)
        case "watch", [] if request.frame and workload.is_slow(text, request.slowness):
            return built_in_frames().single_frame(text, request.frame)
        case "watch", []:
            return built_in_frames().replay(text)
        case "tour", [] if request.step in STEPS:
            return build_step(request.step, text, model_cache.model)
    raise ValueError(f"No page shows {request}.")


def _changed_rows(request: PictureRequest, result: Result | None) -> list[LineRow]:
    """The first model reads the lines. Most keys change only the open one, which it has read."""
    first = result.left if isinstance(result, Comparison) else result
    if isinstance(first, Analysis) and request.changed_lines == [request.text]:
        return [build_line_row(attention_without_evidence(first))]
    model = model_cache.model(request.models[0])
    return LineReader().read(model, request.changed_lines, request.target)


def analyze(model: str, text: str, target: str | None) -> Analysis:
    return for_target(recent_results.analyze(model_cache.model(model), text), target)
