"""What is known of the built-in checkpoints beyond their files, which never change."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cache

from ssa_core.common.folders import bundled_folder
from ssa_core.common.hop_profile import Profile
from ssa_core.common.json_decoding import from_json
from ssa_core.network.network import Network
from ssa_core.store.card import Card

FILE = bundled_folder("checkpoints") / "profiles.json"
HOPS_FILE = FILE.with_name("hops.json")
DESCRIPTIONS_FILE = FILE.with_name("descriptions.json")


@dataclass(frozen=True)
class HopFacts:
    idle_thresholds: list[float | None] = field(default_factory=list)
    hop_names: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class LongTexts:
    """The length past which a checkpoint saw hardly any text in training, and one that did."""

    over_tokens: int
    better_checkpoint: str


@dataclass(frozen=True)
class _Description:
    checksums: list[str]  # of the files in which the next three fields replace the card's
    task: str
    data: str
    limitations: str
    fingerprints: list[str]  # of the networks that `long_texts` is true of
    long_texts: LongTexts | None = None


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


def with_current_description(card: Card, checksum: object) -> Card:
    """Replace what a built-in file says of itself. The card of any other file is unchanged."""
    for each in _descriptions():
        if checksum in each.checksums:
            return replace(card, task=each.task, data=each.data, limitations=each.limitations)
    return card


def long_texts(fingerprint: str) -> LongTexts | None:
    """Tell which texts are too long for a network, if any are known to be."""
    known = (each.long_texts for each in _descriptions() if fingerprint in each.fingerprints)
    return next(known, None)


@cache
def _descriptions() -> list[_Description]:
    entries = json.loads(DESCRIPTIONS_FILE.read_text(encoding="utf-8"))
    return [from_json(_Description, entry) for entry in entries]
