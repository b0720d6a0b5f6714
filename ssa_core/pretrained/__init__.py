"""Pretrained transformers, through Hugging Face's library, which is imported only at first use."""
