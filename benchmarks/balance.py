"""What `balance` does on a table with 5% complaints: `python -m benchmarks.balance`.

The complaints are the negative rows of `tweets`, in SSA_DATA.
"""

import pandas as pd
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

import ssa_core
from checkpoints.corpora import Corpus

ROWS = {"complaint": 100, "other": 1_900}


def read(split: str) -> pd.DataFrame:
    table = pd.DataFrame(Corpus("tweets").rows(split))
    return table.assign(
        label=table["label"].eq("negative").map({True: "complaint", False: "other"})
    )


def main() -> None:
    train, dev = read("train"), read("dev")
    table = pd.concat(
        train[train["label"] == label].sample(rows, random_state=0) for label, rows in ROWS.items()
    )
    # The table's own dev split has only ten complaints. These rows are weighted to the same 5%.
    weights = dev["label"].map(pd.Series(ROWS) / dev["label"].value_counts())
    print("| Seed | Balance | Epoch kept | Recall | Precision | Macro F1 | Accuracy |")
    for seed in range(3):
        for balance in (False, True):
            model = ssa_core.train(
                table["text"], table["label"], balance=balance, seed=seed, progress=False
            )
            answers = dev["label"], model.predict(dev["text"])
            precision, recall, f1, _ = precision_recall_fscore_support(
                *answers, labels=list(ROWS), sample_weight=weights
            )
            accuracy = accuracy_score(*answers, sample_weight=weights)
            scores = " | ".join(f"{x:.1%}" for x in (recall[0], precision[0], f1.mean(), accuracy))
            print(f"| {seed} | {balance} | {model.card.kept_epoch} | {scores} |", flush=True)


if __name__ == "__main__":
    main()
