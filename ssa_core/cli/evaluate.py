"""ssa evaluate."""

from dataclasses import asdict
from itertools import repeat
from typing import TYPE_CHECKING, Annotated

import typer

from ssa_core.cli.error_tables import print_errors
from ssa_core.cli.output import (
    AsJson,
    CheckpointName,
    Delimiter,
    Device,
    Encoding,
    LabelColumn,
    SheetName,
    TablePath,
    TextColumn,
    format_warnings,
    print_json,
    print_notes,
    print_skipped,
    print_stderr,
    print_table,
    print_warnings,
    skipped_as_json,
)
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.formatting import printable
from ssa_core.common.progress import ProgressBar, console
from ssa_core.render.card_text import faithfulness_table

if TYPE_CHECKING:
    from ssa_core.corpus.evaluation import Evaluation


def evaluate(
    model: CheckpointName,
    table: TablePath,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    sheet: SheetName = None,
    delimiter: Delimiter = None,
    mapping: Annotated[
        list[str] | None,
        typer.Option(
            "--map", help="The table's label = the model's, as in 1=positive. Repeatable."
        ),
    ] = None,
    faithfulness: Annotated[
        bool, typer.Option("--faithfulness", help="Also test whether the top words matter.")
    ] = False,
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """Score a checkpoint on a labelled table."""
    from ssa_core.corpus import evaluation
    from ssa_core.corpus.gold_labels import gold_labels_of
    from ssa_core.models.model import backend_of
    from ssa_core.models.models_file import open_model
    from ssa_core.tables.labels import match_spellings
    from ssa_core.tables.table import read_table

    loaded = open_model(model, device)
    backend = backend_of(loaded)
    target_names = list(loaded.targets) if len(loaded.targets) > 1 else []
    parsed = read_table(
        table,
        text_column,
        label_column,
        target_names,
        encoding=encoding,
        sheet=sheet,
        delimiter=delimiter,
    )
    print_warnings(parsed.read_warnings)
    if parsed.labels is None:
        raise SSAError(f"No label column was found in {parsed.name}. Name it with --label-column.")
    backend.count_hops(parsed.texts)
    targets = backend.require_targets()
    remedy = f"Map each to one of those, as in --map {quoted(f'LABEL={loaded.labels[-1]}')}."
    for column in parsed.targets:
        if note := parsed.only(column).multi_label_note:
            print_stderr(note)
    notes = []
    if (
        target_names
        and len(parsed.targets) == 1
        and not match_spellings(target_names, [*parsed.targets])
    ):
        notes.append(
            f"No label column has a target's name, so {quoted(parsed.label_column)} is taken for "
            f"the first, {quoted(target_names[0])}. To score another, give the column its name."
        )
    print_notes(notes)
    gold = gold_labels_of(parsed, targets, _parse_mapping(mapping or []), remedy)
    with ProgressBar() as bar:
        result = evaluation.evaluate_table(loaded, parsed, gold, bar)
    skipped = list(result.skipped.items())
    print_skipped(skipped, parsed.unit)
    tests, first = [], next(iter(result.answers))
    beside_scores = [] if as_json else result.answers[first].notes
    print_notes(note for note in result.notes if note not in beside_scores)
    if faithfulness:
        from ssa_core.corpus.faithfulness import faithfulness_of, rationales_in

        annotated = zip(
            parsed.rows, parsed.texts, rationales_in(parsed) or repeat(None), strict=False
        )
        rows = [(text, spans) for row, text, spans in annotated if row.line not in result.skipped]
        with ProgressBar() as bar:
            tests = faithfulness_of(loaded, bar.track(rows, "Deleting words"), table.name, first)
    if as_json:
        extras: dict[str, object] = {"faithfulness": list(map(asdict, tests))} if tests else {}
        if target_names:
            extras["target"] = first
            extras["answers"] = {name: _as_json(answer) for name, answer in result.answers.items()}
        extras["notes"] = [*format_warnings(parsed.read_warnings), *notes, *result.notes]
        print_json(_as_json(result) | extras | {"skipped": skipped_as_json(skipped)})
        return
    for index, (name, answer) in enumerate(result.answers.items()):
        if target_names:
            console().print(printable(f"\n{name}" if index else name), style="bold")
        _print_metrics(answer)
    if tests:
        console().print()
        if target_names:
            console().print(printable(f"Faithfulness for {first}"), style="bold")
        header, *body = faithfulness_table(tests)
        print_table(header, body)


def _as_json(result: "Evaluation") -> dict[str, object]:
    from ssa_core.corpus.evaluation import matrix_of

    matrix = matrix_of(result)
    names = ("rows", "accuracy", "macro_f1", "macro_recall", "overlap", "edge", "labels")
    return {name: getattr(result, name) for name in names} | {
        "confusion": matrix.counts.tolist(),
        "commonest_label": result.commonest_label,
        "commonest_accuracy": result.commonest_accuracy,
        "by_label": [score._asdict() for score in matrix.scores],
        "confused_pairs": [pair._asdict() for pair in matrix.confused_pairs()],
    }


def _print_metrics(result: "Evaluation") -> None:
    from ssa_core.corpus.evaluation import matrix_of

    cells = {
        "Rows": f"{result.rows:,}",
        "Accuracy": f"{result.accuracy:.1%}",
        "Macro F1": f"{result.macro_f1:.1%}",
        "Overlap": f"{result.overlap:.2f}",
        "Worst hop on an edge": f"{result.edge:.0%}",
    }
    print_table(list(cells), [cells.values()])
    for note in result.notes:
        console().print(note, style="bold")
    print_errors(matrix_of(result))


def _parse_mapping(mapping: list[str]) -> dict[str, str]:
    for pair in mapping:
        if "=" not in pair:
            raise SSAError(f"--map {quoted(pair)} has no equals sign. Write it as 1=positive.")
    return {old: new for old, _, new in (pair.rpartition("=") for pair in mapping)}
