"""Pretrained transformers, through Hugging Face's library. It is imported only when one is used."""
