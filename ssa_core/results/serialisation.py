"""Writing results as JSON, NPZ and the rows of a table: see docs/reference/file-formats.md."""

import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from ssa_core.attention import NEXT_TOKEN, Attention, focus, overlap, shared

_NESTED = ("answers", "profile")  # which an NPZ file holds as JSON


class Panel(NamedTuple):
    """One result, or two with the sentence that leads them."""

    sides: Sequence[Attention]
    verdict: str = ""


def _record(attention: Attention) -> dict[str, Any]:
    """One result's fields. Those that it lacks are left out."""
    A = attention.A
    record: dict[str, Any] = {"checkpoint": attention.name, "text": attention.text}
    record |= {"tokens": list(attention.tokens), "unknown": list(attention.unknown)}
    if attention.row != "hop":
        record["row"] = attention.row
    if attention.typed:
        record |= {"typed": list(attention.typed), "gaps": list(attention.gaps)}
    if attention.layer is not None:
        record |= {"layer": attention.layer, "query_word": attention.query_word}
    if attention.query is not None:
        record["query"] = attention.query
    if attention.sole_target == NEXT_TOKEN:
        record["target"] = NEXT_TOKEN
    if attention.prediction:
        record |= attention.prediction._asdict()
    if attention.answers:
        answers = {name: answer._asdict() for name, answer in attention.answers.items()}
        record |= {"target": attention.target, "answers": answers}
    if attention.read_as:
        record["read_as"] = [attention.read_as.get(i, "") for i in range(len(attention.tokens))]
    if attention.profile:
        record["profile"] = asdict(attention.profile)
    if attention.idle:
        record["idle"] = list(attention.idle)
    if attention.hop_names:
        record["hop_names"] = list(attention.hop_names)
    if attention.ablation_drops:
        record["falls"] = list(attention.ablation_drops)
    record |= {"overlap": overlap(A), "penalty": focus(A) + shared(A)}
    record |= {"focus": focus(A), "shared": shared(A), "notes": list(attention.notes), "A": A}
    if attention.M is not None:
        record["M"] = attention.M
    record["redundancy"] = A @ A.T
    if evidence := attention.evidence:
        record["evidence"] = evidence.values
        record |= {"evidence_towards": evidence.towards, "evidence_against": evidence.against}
        if evidence.by_token is not None:
            record |= {"token_evidence": evidence.by_token, "head_evidence": evidence.by_row}
    return record


def as_json(panels: Panel | list[Panel]) -> bytes:
    def merged(panel: Panel) -> dict[str, Any]:
        left, *right = map(_record, panel.sides)
        return left | {"right": right[0], "verdict": panel.verdict} if right else left

    value = merged(panels) if isinstance(panels, Panel) else [merged(panel) for panel in panels]
    return json.dumps(value, default=np.ndarray.tolist, allow_nan=False).encode()


def as_npz(panel: Panel) -> bytes:
    arrays: dict[str, Any] = {"verdict": panel.verdict} if panel.verdict else {}
    for prefix, side in zip(("", "right_"), panel.sides, strict=False):
        record = _record(side)
        if by_label := record.get("probabilities"):
            record |= {"labels": list(by_label), "probabilities": list(by_label.values())}
        record |= {key: json.dumps(record[key]) for key in _NESTED if key in record}
        arrays |= {prefix + key: value for key, value in record.items()}
    np.savez_compressed(stream := io.BytesIO(), allow_pickle=False, **arrays)
    return stream.getvalue()


def token_rows(panels: Panel | list[Panel]) -> Iterator[list[object]]:
    """A header, then a row for each token. Of several texts, each row ends in its text's number."""
    if isinstance(panels, Panel):
        sides = panels.sides
        tables = [_columns(side) for side in sides]
    else:
        sides = [side for panel in panels for side in panel.sides]
        tables = [
            _columns(side) | {"text": [number] * len(side.tokens)}
            for number, panel in enumerate(panels)
            for side in panel.sides
        ]
    r = max(len(side.A) for side in sides)
    order = ["position", "token", "known", *(f"hop {hop + 1}" for hop in range(r)), "mean"]
    order += ["evidence", "checkpoint", "prediction", "probability"]
    order += ["evidence_towards", "evidence_against", "text"]
    found = dict.fromkeys(name for table in tables for name in table)
    header = [name for name in dict.fromkeys([*order, *found]) if name in found]
    yield [*header]
    for table in tables:
        missing = [None] * len(table["token"])
        yield from map(list, zip(*(table.get(name, missing) for name in header), strict=True))


def _columns(attention: Attention) -> dict[str, Sequence[object]]:
    n, unknown = len(attention.tokens), set(attention.unknown)
    columns: dict[str, Sequence[object]] = {"position": range(n), "token": attention.tokens}
    columns |= {f"hop {hop + 1}": row for hop, row in enumerate(attention.A.tolist())}
    columns |= {"mean": attention.A.mean(axis=0).tolist(), "checkpoint": [attention.name] * n}
    if attention.prediction:
        label, probabilities = attention.prediction
        columns["known"] = [i not in unknown for i in range(n)]
        columns |= {"prediction": [label] * n, "probability": [probabilities[label]] * n}
    if evidence := attention.evidence:
        columns["evidence"] = evidence.token_totals.tolist()
        columns["evidence_towards"] = [evidence.towards] * n
        columns["evidence_against"] = [evidence.against] * n
    if attention.layer is not None:
        columns |= {"layer": [attention.layer] * n, "query": [attention.query] * n}
    if attention.read_as:
        columns["read_as"] = [attention.read_as.get(i) for i in range(n)]
    for target, (label, probabilities) in attention.answers.items():
        columns |= {"target": [attention.target] * n, f"{target} prediction": [label] * n}
        columns[f"{target} probability"] = [probabilities[label]] * n
    return columns
