import csv
from functools import cache

import pytest
import torch

from ssa_core.pretrained import local_models
from ssa_core.pretrained.architectures import DECODER_TYPES
from tests.helpers import ROOT, missing

with (ROOT / "app/sample-reviews.csv").open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file))


@pytest.fixture(scope="session")
def reviews():
    return [row["text"] for row in ROWS], [row["topic"] for row in ROWS]


@pytest.fixture(scope="session")
def hf():
    if not local_models.is_installed():
        missing(local_models.not_installed_message())
    import transformers

    return transformers


@pytest.fixture(scope="session")
def tiny(hf, reviews):
    """Build an untrained transformer of a real kind, with a tokeniser trained on the sample."""

    @cache
    def trained(blank):
        return blank().train_new_from_iterator(reviews[0], 600, show_progress=False)

    def make(kind="bert", seed=0, head="", **sizes):
        blank = hf.BertTokenizer if kind == "bert" else hf.RobertaTokenizer
        tokenizer = trained(hf.GPT2Tokenizer if kind in DECODER_TYPES else blank)
        shape = {"hidden_size": 12, "num_hidden_layers": 2, "num_attention_heads": 3}
        shape |= {"intermediate_size": 8, "max_position_embeddings": 66, "initializer_range": 0.5}
        shape |= {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id}
        torch.manual_seed(seed)
        config = hf.AutoConfig.for_model(kind, **shape | sizes)
        return getattr(hf, f"AutoModel{head}").from_config(config), tokenizer

    return make


@pytest.fixture
def save_tiny(tiny, tmp_path):
    def save(name="small", **options):
        for part in tiny(**options):
            part.save_pretrained(tmp_path / name)
        return tmp_path / name

    return save
