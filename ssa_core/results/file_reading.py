"""Attention from a JSON or NPZ file: a user's own, or an export. Nothing is unpickled."""

import io
import json
import zipfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from ssa_core.attention import NEXT_TOKEN, Attention, Evidence, Prediction
from ssa_core.common import limits
from ssa_core.common.errors import SSAError, quoted, quoted_list
from ssa_core.common.hop_profile import Profile
from ssa_core.common.json_decoding import from_json
from ssa_core.results.validation import as_numbers
from ssa_core.results.view import View, view
from ssa_core.text import subwords
from ssa_core.text.normalise import replace_surrogates

_FIELDS = (
    *("tokens", "A", "text", "checkpoint", "unknown", "notes", "M", "labels"),
    *("probabilities", "evidence", "evidence_towards", "evidence_against"),
    *("target", "answers", "read_as", "profile", "falls", "row", "idle", "hop_names"),
    *("typed", "gaps", "layer", "query", "query_word", "token_evidence", "head_evidence"),
)
_REMEDY = 'Give a JSON or NPZ file with "tokens" and "A", or one that Share made.'
_EXTRA_FIELDS_IGNORED = (
    "Only the tokens and A of this file are shown: its other fields are not those of an export."
)
_MAX_NOTES, _MAX_LABELS = 5, 10_000
_MAX_TYPED = 2 * limits.TEXT_CHARACTERS  # with the special tokens

Record = dict[str, Any]


def read_views(file_name: str, content: bytes) -> list[View]:
    """A view for each result in a file: one, the two of a comparison, or those of a stack."""
    name = quoted(file_name)
    _require_at_most(name, len(content) / 1e6, limits.ATTENTION_BYTES / 1e6, "MB")
    if content.startswith(b"\x80"):
        raise _pickle_refusal(name, "Python or PyTorch")
    records = _read_npz(name, content) if content.startswith(b"PK") else _read_json(name, content)
    views = []
    for record in records:
        _require_tokens_and_weights(name, record)
        model_name = record.get("checkpoint")
        if not (isinstance(model_name, str) and model_name):
            model_name = PurePath(file_name).stem
        try:
            bare = view(record["tokens"], record["A"], model_name).attention
            views.append(View(_with_export_fields(bare, record)))
        except SSAError as error:
            raise SSAError(f"In {name}: {error}") from None
    return views


def _require_tokens_and_weights(name: str, keys: Collection[str]) -> None:
    if missing := [quoted(key) for key in ("tokens", "A") if key not in keys]:
        raise SSAError(
            f"{name} has no {' and no '.join(missing)}. Its keys are: "
            f'{quoted_list(keys) or "none"}. Save a text\'s tokens as "tokens", and its weights as '
            '"A", with one for each token and no padding.'
        )


def _pickle_refusal(name: str, kind: str) -> SSAError:
    return SSAError(
        f"{name} is a {kind} pickle, and opening that could run its code. Save an NPZ file: "
        'np.savez("mine.npz", tokens=tokens, A=A.detach().cpu().numpy()).'
    )


def _require_at_most(name: str, size: float, limit: float, unit: str) -> None:
    if size > limit:
        raise SSAError(
            f"{name} has more than the limit of {limit:,.0f} {unit}, unpacked. "
            "Save fewer texts, or fewer rows of A."
        )


def _read_json(name: str, content: bytes) -> list[Record]:
    values = sum(content.count(mark) for mark in (b",", b"[", b"{"))  # before any is built
    _require_at_most(name, values, limits.ATTENTION_VALUES, "values")
    try:
        whole = json.loads(content)
    except (ValueError, RecursionError) as error:
        line = f" (line {error.lineno:,})" if isinstance(error, json.JSONDecodeError) else ""
        raise SSAError(f"{name} is neither valid JSON{line} nor NPZ. {_REMEDY}") from None
    panels = whole if isinstance(whole, list) else [whole]
    if not panels or not all(isinstance(panel, dict) for panel in panels):
        raise SSAError(f"{name} has no named fields. {_REMEDY}")
    _require_at_most(name, len(panels), limits.LINES, "texts")
    sides = (side for panel in panels for side in (panel, panel.get("right")))
    return [side for side in sides if isinstance(side, dict)]


def _read_npz(name: str, content: bytes) -> list[Record]:
    try:
        # zipfile never gives more than the sizes that an archive declares.
        archive = zipfile.ZipFile(io.BytesIO(content))
        size = sum(member.file_size for member in archive.infolist())
        _require_at_most(name, size / 1e6, limits.ATTENTION_BYTES / 1e6, "MB")
        members = {member.removesuffix(".npy"): member for member in archive.namelist()}
        if any(member.endswith("/data.pkl") for member in members):
            raise _pickle_refusal(name, "PyTorch")
        arrays = {
            key: _read_array(name, key, archive.read(members[key]))
            for key in members
            if key.removeprefix("right_") in _FIELDS
        }
    except SSAError:
        raise
    except Exception as error:  # zipfile and NumPy let through whatever their parsers raise
        raise SSAError(f"{name} is damaged, or a zip file but no NPZ. {_REMEDY}") from error
    values = sum(array.size or max(array.shape) for array in arrays.values())
    _require_at_most(name, values, limits.ATTENTION_VALUES, "values")
    _require_tokens_and_weights(name, members)
    prefixes = ["", "right_"] if "right_A" in arrays else [""]
    return [_npz_record(arrays, prefix) for prefix in prefixes]


def _read_array(name: str, key: str, content: bytes) -> np.ndarray:
    if b"'|O'" in content[:128]:
        raise SSAError(
            f"{quoted(key)} in {name} is pickled, and opening that could run its code. Save it as "
            "a plain array: np.array(tokens, dtype=str), or np.array(A, dtype=float)."
        )
    array: np.ndarray = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    return np.strings.decode(array, "utf-8") if array.dtype.kind == "S" and array.nbytes else array


def _npz_record(arrays: dict[str, np.ndarray], prefix: str) -> Record:
    """Convert one result's arrays to the record that a JSON file would give."""
    found = {key: arrays[prefix + key] for key in _FIELDS if prefix + key in arrays}
    record = {key: array if array.ndim > 1 else array.tolist() for key, array in found.items()}
    labels, probabilities = record.get("labels"), record.get("probabilities")
    if isinstance(labels, list) and isinstance(probabilities, list):
        record["probabilities"] = dict(zip(map(str, labels), probabilities, strict=False))
    return record


def _with_export_fields(attention: Attention, record: Record) -> Attention:
    """Add whatever else an export holds: the text, the prediction and the evidence."""
    if isinstance(text := record.get("text"), str):
        if len(text) > limits.TEXT_CHARACTERS:
            raise SSAError(f"The text is past the limit of {limits.TEXT_CHARACTERS:,} characters.")
        text = replace_surrogates(text)
        attention = replace(
            attention,
            text=text,
            gaps=tuple(subwords.find_gaps(text, attention.tokens) or attention.gaps),
        )
    try:
        prediction = _prediction(record) if "probabilities" in record else None
        unknown = from_json(list[int], record.get("unknown", []))
        notes = dict.fromkeys([*from_json(list[str], record.get("notes", [])), *attention.notes])
        if len(notes) > _MAX_NOTES or sum(map(len, notes)) > 2_000:
            raise ValueError("too many notes")
        evidence = None
        if "evidence" in record:
            evidence = _evidence(record, prediction, attention.A.shape)
        whole = replace(
            attention,
            unknown=tuple(sorted(set(unknown) & set(range(len(attention.tokens))))),
            prediction=prediction,
            evidence=evidence,
            notes=tuple(notes),
        )
        whole = _with_hop_fields(whole, record)
        whole = _with_head_fields(whole, record)
        whole = _with_answers(whole, record)
        M = _matrix(record, "M", len(attention.A), 8_192) if "M" in record else None
    except (SSAError, LookupError, OverflowError, RecursionError, TypeError, ValueError):
        return replace(attention, notes=(*attention.notes, _EXTRA_FIELDS_IGNORED))
    return replace(whole, M=M)


def _with_hop_fields(attention: Attention, record: Record) -> Attention:
    """Add the hops' profile, names, ablation drops and idleness, and any substituted words."""
    r, n = attention.A.shape
    profile = from_json(Profile | None, _nested(record.get("profile")))
    drops = from_json(list[float], record.get("falls", [])) if attention.prediction else []
    idle = sorted(set(from_json(list[int], record.get("idle", []))) & set(range(r)))
    names = from_json(list[str], record.get("hop_names", []))
    if (profile and len(profile.hops) != r) or not {len(drops), len(names)} <= {0, r}:
        raise ValueError("the hop fields do not match A")
    words = from_json(list[str], record.get("read_as", []))[:n]
    read_as = {i: word for i, word in enumerate(words) if word}
    row = "head" if record.get("row") == "head" else attention.row
    return replace(
        attention,
        profile=profile,
        ablation_drops=tuple(drops),
        read_as=read_as,
        row=row,
        idle=tuple(idle),
        hop_names=tuple(names),
    )


def _with_head_fields(attention: Attention, record: Record) -> Attention:
    """Add a transformer's tokens as typed, and the layer and query that A comes from."""
    n, fields = len(attention.tokens), dict[str, Any]()
    if "typed" in record:
        typed, gaps = (tuple(from_json(list[str], record[key])) for key in ("typed", "gaps"))
        if (len(typed), len(gaps)) != (n, n + 1) or sum(map(len, typed + gaps)) > _MAX_TYPED:
            raise ValueError("the typed tokens do not match the tokens")
        fields |= {"typed": typed, "gaps": gaps}
    if "query_word" in record and attention.patterns is None:
        layer, query = from_json(int, record["layer"]), from_json(int | None, record.get("query"))
        if not (0 <= layer < limits.HEADS and 0 <= (query or 0) < n):
            raise ValueError("the layer or the query is out of range")
        fields |= {
            "layer": layer,
            "query": query,
            "query_word": from_json(str, record["query_word"]),
        }
    if record.get("target") == NEXT_TOKEN and "answers" not in record:
        fields["sole_target"] = NEXT_TOKEN
    return replace(attention, **fields)


def _with_answers(attention: Attention, record: Record) -> Attention:
    if "answers" not in record:
        return attention
    given = dict(_nested(record["answers"]))
    if len(given) > limits.TARGETS or _prediction(given[record["target"]]) != attention.prediction:
        raise ValueError("the answers do not match the prediction")
    answers = {from_json(str, name): _prediction(given[name]) for name in given}
    return replace(attention, answers=answers, target=record["target"])


def _nested(value: Any) -> Any:
    """Parse a nested field, which an NPZ file stores as a JSON string."""
    return json.loads(value) if isinstance(value, str) else value


def _prediction(record: Record) -> Prediction:
    given = dict(record["probabilities"])
    probabilities = {from_json(str, label): from_json(float, given[label]) for label in given}
    if not 2 <= len(given) <= _MAX_LABELS or not all(0 <= p <= 1 for p in probabilities.values()):
        raise ValueError("not probabilities")
    return Prediction(max(probabilities, key=probabilities.__getitem__), probabilities)


def _evidence(record: Record, prediction: Prediction | None, shape: tuple[int, ...]) -> Evidence:
    """Read the evidence. If the file names no direction, it is positive for the prediction."""
    by_label = prediction.probabilities if prediction else {}
    best, second = sorted(by_label, key=by_label.__getitem__, reverse=True)[:2]
    towards = record.get("evidence_towards", best)
    against = record.get("evidence_against", second)
    values = _matrix(record, "evidence", *shape)
    if values.shape != shape or len({towards, against} & by_label.keys()) != 2:
        raise ValueError("not evidence")
    if "token_evidence" not in record:
        return Evidence(values, towards, against)
    r, n = shape
    by_token, by_row = _vector(record, "token_evidence", n), _vector(record, "head_evidence", r)
    return Evidence(values, towards, against, by_token, by_row)


def _vector(record: Record, key: str, length: int) -> np.ndarray:
    return _matrix({key: [record[key]]}, key, 1, length).reshape(length)


def _matrix(record: Record, key: str, rows: int, max_columns: int) -> np.ndarray:
    values = as_numbers(record[key], key)
    fits = values.ndim == 2 and len(values) == rows and 0 < values.shape[1] <= max_columns
    if not (fits and (np.abs(values) <= limits.WEIGHT).all()):
        raise ValueError(f"not {key}")
    return values.astype(np.float32)
