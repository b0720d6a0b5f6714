"""Results as plain data, as JSON, NPZ and CSV hold them."""

import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple, Protocol

import numpy as np

from ssa_core.attention import Attention, focus, overlap, shared
from ssa_core.common.arrays import Floats

NESTED = ("answers", "profile")  # which an NPZ file holds as JSON


class Side(Protocol):
    """What is exported of an `Analysis` or a `View`."""

    @property
    def attention(self) -> Attention: ...
    @property
    def text(self) -> str: ...
    @property
    def M(self) -> Floats | None: ...


class Panel(NamedTuple):
    """One result, or two with the sentence that leads them."""

    sides: Sequence[Side]
    verdict: str = ""


def _record(side: Side) -> dict[str, Any]:
    """A field that takes a network is left out where there was none."""
    seen, A = side.attention, side.attention.A
    record: dict[str, Any] = {"checkpoint": seen.name, "text": side.text}
    record |= {"tokens": list(seen.tokens), "unknown": list(seen.unknown)}
    if seen.row != "hop":
        record["row"] = seen.row
    if seen.prediction:
        record |= seen.prediction._asdict()
    if seen.answers:
        answers = {name: answer._asdict() for name, answer in seen.answers.items()}
        record |= {"target": seen.target, "answers": answers}
    if seen.read_as:
        record["read_as"] = [seen.read_as.get(i, "") for i in range(len(seen.tokens))]
    if seen.profile:
        record["profile"] = asdict(seen.profile)
    if seen.falls:
        record["falls"] = list(seen.falls)
    record |= {"overlap": overlap(A), "penalty": focus(A) + shared(A)}
    record |= {"focus": focus(A), "shared": shared(A), "notes": list(seen.notes), "A": A}
    if side.M is not None:
        record["M"] = side.M
    record["redundancy"] = A @ A.T
    if evidence := seen.evidence:
        record["evidence"] = evidence.values
        record |= {"evidence_towards": evidence.towards, "evidence_against": evidence.against}
    return record


def as_json(panels: Panel | list[Panel]) -> bytes:
    def whole(panel: Panel) -> dict[str, Any]:
        left, *right = map(_record, panel.sides)
        return left | {"right": right[0], "verdict": panel.verdict} if right else left

    value = whole(panels) if isinstance(panels, Panel) else [whole(panel) for panel in panels]
    return json.dumps(value, default=np.ndarray.tolist, allow_nan=False).encode()


def as_npz(panel: Panel) -> bytes:
    arrays: dict[str, Any] = {"verdict": panel.verdict} if panel.verdict else {}
    for prefix, side in zip(("", "right_"), panel.sides, strict=False):
        record = _record(side)
        if by_label := record.get("probabilities"):
            record |= {"labels": list(by_label), "probabilities": list(by_label.values())}
        record |= {key: json.dumps(record[key]) for key in NESTED if key in record}
        arrays |= {prefix + key: value for key, value in record.items()}
    np.savez_compressed(stream := io.BytesIO(), allow_pickle=False, **arrays)
    return stream.getvalue()


def token_rows(panels: Panel | list[Panel]) -> Iterator[list[object]]:
    """A header, then a row for each token. Of several texts, each row ends in its text's number."""
    if isinstance(panels, Panel):
        sides = panels.sides
        tables = [_columns(side.attention) for side in sides]
    else:
        sides = [side for panel in panels for side in panel.sides]
        tables = [
            _columns(side.attention) | {"text": [number] * len(side.attention.tokens)}
            for number, panel in enumerate(panels)
            for side in panel.sides
        ]
    r = max(len(side.attention.A) for side in sides)
    order = ["position", "token", "known", *(f"hop {hop + 1}" for hop in range(r)), "mean"]
    order += ["evidence", "checkpoint", "prediction", "probability"]
    order += ["evidence_towards", "evidence_against", "text"]
    found = dict.fromkeys(name for table in tables for name in table)
    header = [name for name in dict.fromkeys([*order, *found]) if name in found]
    yield [*header]
    for table in tables:
        missing = [None] * len(table["token"])
        yield from map(list, zip(*(table.get(name, missing) for name in header), strict=True))


def _columns(seen: Attention) -> dict[str, Sequence[object]]:
    n, unknown = len(seen.tokens), set(seen.unknown)
    columns: dict[str, Sequence[object]] = {"position": range(n), "token": seen.tokens}
    columns |= {f"hop {hop + 1}": row for hop, row in enumerate(seen.A.tolist())}
    columns |= {"mean": seen.A.mean(axis=0).tolist(), "checkpoint": [seen.name] * n}
    if seen.prediction:
        label, probabilities = seen.prediction
        columns["known"] = [i not in unknown for i in range(n)]
        columns |= {"prediction": [label] * n, "probability": [probabilities[label]] * n}
    if evidence := seen.evidence:
        columns["evidence"] = evidence.values.sum(axis=0).tolist()
        columns["evidence_towards"] = [evidence.towards] * n
        columns["evidence_against"] = [evidence.against] * n
    if seen.read_as:
        columns["read_as"] = [seen.read_as.get(i) for i in range(n)]
    for target, (label, probabilities) in seen.answers.items():
        columns |= {"target": [seen.target] * n, f"{target} prediction": [label] * n}
        columns[f"{target} probability"] = [probabilities[label]] * n
    return columns
