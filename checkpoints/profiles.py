"""Profile the checkpoints of format 1: `python -m checkpoints.profiles` writes profiles.json."""

import json
from dataclasses import asdict

from checkpoints.recipes import RECIPES
from checkpoints.score import profile_hops
from ssa_core.common.files import write_atomically
from ssa_core.models.checkpoint_backend import open_checkpoint
from ssa_core.store import builtin_profiles


def main() -> None:
    entries = []
    for name, recipe in RECIPES.items():
        if (backend := open_checkpoint(name, "cpu")).card.profile is None:
            known = {
                "name": name,
                "fingerprint": builtin_profiles.fingerprint(backend.to_checkpoint().network),
            }
            entries.append(
                json.dumps(known | asdict(profile_hops(backend, recipe.task)), ensure_ascii=False)
            )
    write_atomically(builtin_profiles.FILE, ("[\n" + ",\n".join(entries) + "\n]\n").encode())


if __name__ == "__main__":
    main()
