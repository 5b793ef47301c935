"""Fetching and generating, ahead of time, all that the settings' models need."""

from pathlib import Path

from huggingface_hub.constants import HF_HUB_CACHE

from doc2dial.core.models import cache_folder
from doc2dial.core.settings import Settings
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.readers.pdf import recognition
from doc2dial.extraction.recipe import Recipe
from doc2dial.retrieval import evidence
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.retrieval.options import Options

_SAMPLE = """Sample Life Insurance Policy

1. Grace period

The policyholder may pay the premium within 30 days of its due date.

2. Governing law

This policy is governed by the laws of New York.
"""


def prepare_models(settings: Settings) -> dict[str, Path]:
    """Use each model once. Returns the folders that hold the results, by the variables that move them."""
    evidence.prepare(Options(settings.ranker_model, settings.reader_model))
    Embedder(settings.embedding_model).prepare()
    recognition.prepare()
    extract("sample.txt", _SAMPLE.encode(), Recipe.of(settings))
    return {"HF_HUB_CACHE": Path(HF_HUB_CACHE), "DOC2DIAL_CACHE": cache_folder()}
