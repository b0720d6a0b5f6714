import pytest

from ssa_core import SSAError
from ssa_core.store import checkpoint, registry, user_checkpoints
from ssa_core.store.reservation import reserve
from tests.helpers import tiny_checkpoint


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("", "it is empty"),
        ("../up", 'it has "/"'),
        ("-dash", 'it begins with "-"'),
        ("space ", "ends in a space"),
        ("n" * 61, "61 characters, and the limit is 60"),
        ("aux", "Windows keeps it"),
        ("Stars", 'a built-in checkpoint "stars", and some disks'),
        ("tiny", 'its twin needs a name too, and there is already a checkpoint "tiny-off"'),
    ],
)
def test_a_refused_name_gets_its_own_reason(tiny_file, name, reason):
    user_checkpoints.add("tiny-off.safetensors", tiny_file.read_bytes())
    with pytest.raises(SSAError, match=reason):
        user_checkpoints.paths_for(name, pair=True)


def test_the_longest_name_can_have_a_twin():
    assert [len(path.stem) for path in user_checkpoints.paths_for("n" * 60, pair=True)] == [60, 64]


def test_an_upload_keeps_its_name_or_is_told_why_not(tiny_file):
    content = tiny_file.read_bytes()
    assert user_checkpoints.add("my model.safetensors", content) == ("my model", "")
    assert user_checkpoints.add("a&b.safetensors", content)[1].startswith('it has "&"')
    with reserve(user_checkpoints.paths_for("topics", pair=True)):
        name, why = user_checkpoints.add("topics.safetensors", content)
    assert (name, why) == ("topics-2", 'a run that is still training will be "topics"')
    assert "topics" not in registry.available()
    with pytest.raises(SSAError, match=r'^"sentiment.safetensors" is damaged'):
        user_checkpoints.add("sentiment.safetensors", content[:-9])


def test_a_checkpoints_labels_are_bounded_above_what_training_gives(tmp_path):
    for labels in (500, 2_001):
        checkpoint.write(tiny_checkpoint(list(map(str, range(labels)))), tmp_path / str(labels))
    assert len(checkpoint.read(tmp_path / "500").card.labels) == 500
    with pytest.raises(SSAError, match=r"2,001 labels.*limits are 2,000"):
        checkpoint.read_card(tmp_path / "2001")
