"""What is known of the built-in checkpoints' hops beyond their files, which never change."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cache

from ssa_core.common.folders import bundled_folder
from ssa_core.common.hop_profile import Profile
from ssa_core.common.json_decoding import from_json
from ssa_core.network.network import Network

FILE = bundled_folder("checkpoints") / "profiles.json"
HOPS_FILE = FILE.with_name("hops.json")


@dataclass(frozen=True)
class HopFacts:
    idle_thresholds: list[float | None] = field(default_factory=list)
    hop_names: list[str] = field(default_factory=list)


def fingerprint(network: Network) -> str:
    """Hash the output layer, which no two networks share, to recognise a copy under any name."""
    return hashlib.sha256(network.head.out.weight.detach().cpu().numpy().data).hexdigest()[:16]


@cache
def profiles() -> dict[str, Profile]:
    """Read the profiles of the checkpoints of format 1, keyed by fingerprint."""
    entries = json.loads(FILE.read_text(encoding="utf-8"))
    return {entry["fingerprint"]: from_json(Profile, entry) for entry in entries}


@cache
def hop_facts() -> dict[str, HopFacts]:
    """Read each checkpoint's idle thresholds and any names of its hops, keyed by fingerprint."""
    entries = json.loads(HOPS_FILE.read_text(encoding="utf-8"))
    return {entry["fingerprint"]: from_json(HopFacts, entry) for entry in entries}
