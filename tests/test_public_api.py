"""The API reference lists exactly these names. Once released, none of them may be taken away."""

import inspect
import re

import pytest

import ssa_core
from docs.sphinx.public_api import members, public_names
from tests.helpers import ROOT

# By class, its members but for those that it inherits from a public class.
# The functions are under "".
RELEASED = {  # in 0.1.0 or 0.2.0
    "": "available compare evaluate faithfulness heads load stack survey sweep train view",
    "Analysis": "A H M answers checkpoint deletion evidence label probabilities read_as runner_up "
    "text tokens unknown what_if",
    "Comparison": "differences left right save table verdict",
    "Deletion": "curves figure label removed verdict",
    "Evaluation": "accuracy answers confusion edge macro_f1 macro_recall overlap rows skipped",
    "HeadsView": "overlap_by_layer special_by_layer",
    "Model": "analyze analyze_many device embed labels name profile save targets",
    "Prediction": "label probabilities",
    "Profile": "hops",
    "Replay": "at save",
    "SSAError": "",
    "Stack": "save table",
    "Survey": "accuracy answers confusion disagreements hops map neighbours redundancy texts",
    "Sweep": "figure watch",
    "View": "A against figure focus layer name notes overlap penalty redundancy save shared table "
    "text tokens",
}
ADDED = {  # in 0.3.0
    "": "penalty transformer watch wrap",
    "Analysis": "head_importance target token_evidence",
    "Comparison": "head_similarity",
    "Evaluation": "by_label commonest_accuracy commonest_label confused_pairs notes",
    "Model": "card predict predict_proba",
    "SSAClassifier": "classes_ fit model_ predict predict_proba transform",
    "StructuredSelfAttention": "forward",
    "Survey": "keywords notes search similar_heads",
    "View": "at idle patterns query similar_heads token_evidence",
}


def test_the_reference_has_every_released_name_and_no_accidental_one():
    found = {"": set()}
    for public in public_names().values():
        if inspect.isclass(public):
            found[public.__name__] = set(members(public))
        else:
            found[""].add(public.__name__)
    assert found == {
        name: {*RELEASED.get(name, "").split(), *ADDED.get(name, "").split()}
        for name in RELEASED | ADDED
    }


def test_the_overview_lists_each_public_name_once():
    overview = (ROOT / "docs/reference/api.md").read_text("utf-8")
    assert sorted(re.findall(r"(?m)^\| `([\w.]+)`", overview)) == sorted(public_names())


@pytest.mark.parametrize(
    ("file", "pattern"), [("CITATION.cff", "version: (.*)"), ("CHANGELOG.md", "## (.*)")]
)
def test_the_version_is_the_same_everywhere(file, pattern):
    latest = re.search(f"(?m)^{pattern}", (ROOT / file).read_text("utf-8"))[1]
    assert latest == ssa_core.__version__
