"""`python -m checkpoints.profiles` writes profiles.json and hops.json, from the dev splits."""

import json
from dataclasses import asdict
from pathlib import Path

from checkpoints.recipes import RECIPES
from checkpoints.score import idle_thresholds, profile_hops
from ssa_core.common.files import write_atomically
from ssa_core.models.checkpoint_backend import open_checkpoint
from ssa_core.store import builtin_profiles

# Model-labelled, from each hop's favourite words. tests/render/test_roles.py ties them to those.
HOP_NAMES = {
    "everyday": ["praise", "contrast", "topic", "complaint"],
    "aspects": ["praise", "complaint", "food", "setting", "service"],
}


def main() -> None:
    profiles, hops = [], []
    for name, recipe in RECIPES.items():
        backend = open_checkpoint(name, "cpu")
        fingerprint = builtin_profiles.fingerprint(backend.to_checkpoint().network)
        identity = {"name": name, "fingerprint": fingerprint}
        if backend.card.profile is None:
            profiles.append(identity | asdict(profile_hops(backend, recipe.task)))
        thresholds = idle_thresholds(backend, recipe.task, backend.profile)
        facts = builtin_profiles.HopFacts(thresholds, HOP_NAMES.get(name, []))
        hops.append(identity | asdict(facts))
    _write(builtin_profiles.FILE, profiles)
    _write(builtin_profiles.HOPS_FILE, hops)


def _write(path: Path, entries: list[dict[str, str]]) -> None:
    lines = [json.dumps(entry, ensure_ascii=False) for entry in entries]
    write_atomically(path, ("[\n" + ",\n".join(lines) + "\n]\n").encode())


if __name__ == "__main__":
    main()
