"""The profiles of the built-in checkpoints of format 1, whose files have no room for one."""

import hashlib
import json
from functools import cache

from ssa_core.common.folders import bundled_folder
from ssa_core.common.hop_profile import Profile
from ssa_core.common.json_decoding import from_json
from ssa_core.network.network import Network

FILE = bundled_folder("checkpoints") / "profiles.json"


def fingerprint(network: Network) -> str:
    """Hash the output layer, which no two networks share, to recognise a copy under any name."""
    return hashlib.sha256(network.head.out.weight.detach().cpu().numpy().data).hexdigest()[:16]


@cache
def profiles() -> dict[str, Profile]:
    """Read the stored profiles, keyed by fingerprint."""
    entries = json.loads(FILE.read_text(encoding="utf-8"))
    return {entry["fingerprint"]: from_json(Profile, entry) for entry in entries}
