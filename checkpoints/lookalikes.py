"""List the words that must not be respelt: `python -m checkpoints.lookalikes`.

It needs SSA_VECTORS, and Debian's word lists: wamerican-huge, wbritish-huge, wngerman, wfrench,
wspanish, witalian, wportuguese and wdutch. The list is part of version 2 of the tokeniser.
"""

import gzip
import os
from pathlib import Path

import spacy

from ssa_core.text.spelling import LOOKALIKES, typo_candidates

ENGLISH = ("american-english-huge", "british-english-huge")
FOREIGN = ("ngerman", "french", "spanish", "italian", "portuguese", "dutch")
COMMON_WORDS = 120_000  # the words that a typo could be mistaken for


def read_word_lists(names: tuple[str, ...]) -> set[str]:
    files = (Path("/usr/share/dict", name).read_text(encoding="utf-8") for name in names)
    return {word.lower() for file in files for word in file.split()}


def main() -> None:
    vocab = spacy.load(os.environ.get("SSA_VECTORS", "en_core_web_lg")).vocab
    spellings: dict[str, str] = {}  # each word's commonest spelling on the web, commonest first
    for key in vocab.vectors.key2row:
        spellings.setdefault(vocab.strings[key].lower(), vocab.strings[key])
    names = {word for word, spelling in spellings.items() if spelling.istitle()}
    common = set(list(spellings)[:COMMON_WORDS])
    real = (read_word_lists(ENGLISH) | read_word_lists(FOREIGN) | names) & spellings.keys()
    found = sorted(word for word in real if typo_candidates(word, common))
    LOOKALIKES.write_bytes(gzip.compress("\n".join(found).encode(), mtime=0))
    print(f"{len(found):,} words")


if __name__ == "__main__":
    main()
