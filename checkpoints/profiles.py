"""Profile the checkpoints of format 1: `python -m checkpoints.profiles` writes profiles.json."""

import json
from dataclasses import asdict

import ssa_core
from checkpoints.recipes import RECIPES
from checkpoints.score import profile
from ssa_core.common.files import write_atomically
from ssa_core.store import builtin_profiles


def main() -> None:
    entries = []
    for name, recipe in RECIPES.items():
        if (model := ssa_core.load(name, "cpu")).card.profile is None:
            known = {"name": name, "fingerprint": builtin_profiles.fingerprint(model.network)}
            entries.append(
                json.dumps(known | asdict(profile(model, recipe.task)), ensure_ascii=False)
            )
    write_atomically(builtin_profiles.FILE, ("[\n" + ",\n".join(entries) + "\n]\n").encode())


if __name__ == "__main__":
    main()
