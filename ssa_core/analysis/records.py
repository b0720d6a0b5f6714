"""A result as plain data."""

from typing import Any

from ssa_core.analysis.result import Analysis


def record_of(result: Analysis) -> dict[str, Any]:
    """What the JSON output holds."""
    return {
        "checkpoint": result.checkpoint,
        "text": result.text,
        "tokens": result.tokens,
        "unknown": result.unknown,
        "label": result.label,
        "probabilities": result.probabilities,
        "overlap": result.overlap,
        "penalty": result.penalty,
        "focus": result.focus,
        "shared": result.shared,
        "notes": result.notes,
        "A": result.A.tolist(),
        "M": result.M.tolist(),
        "redundancy": result.redundancy.tolist(),
    }
