"""List the words that must not be respelt: `python -m checkpoints.lookalikes`.

It needs SSA_VECTORS, and Debian's word lists: wamerican-huge, wbritish-huge, wngerman, wfrench,
wspanish, witalian, wportuguese and wdutch. The list is part of version 2 of the tokeniser.
"""

import gzip
import os
from pathlib import Path

import spacy

from ssa_core.text.spelling import LOOKALIKES, one_typo_from

ENGLISH = ("american-english-huge", "british-english-huge")
FOREIGN = ("ngerman", "french", "spanish", "italian", "portuguese", "dutch")
COMMON = 120_000  # the words that a slip could be mistaken for


def listed(names: tuple[str, ...]) -> set[str]:
    files = (Path("/usr/share/dict", name).read_text(encoding="utf-8") for name in names)
    return {word.lower() for file in files for word in file.split()}


def main() -> None:
    vocab = spacy.load(os.environ.get("SSA_VECTORS", "en_core_web_lg")).vocab
    usual: dict[str, str] = {}  # the commonest spelling of each word on the web, commonest first
    for key in vocab.vectors.key2row:
        usual.setdefault(vocab.strings[key].lower(), vocab.strings[key])
    names = {word for word, spelling in usual.items() if spelling.istitle()}
    common = set(list(usual)[:COMMON])
    real = (listed(ENGLISH) | listed(FOREIGN) | names) & usual.keys()
    found = sorted(word for word in real if one_typo_from(word, common))
    LOOKALIKES.write_bytes(gzip.compress("\n".join(found).encode(), mtime=0))
    print(f"{len(found):,} words")


if __name__ == "__main__":
    main()
