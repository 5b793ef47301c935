"""A trained structure model: a folder of weights, and the ONNX files generated from them."""

import json
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from tokenizers import Tokenizer

from doc2dial.core.blocks import Reading
from doc2dial.core.errors import ModelError
from doc2dial.core.models import digest, session
from doc2dial.extraction.models.config import FORMAT, ModelConfig
from doc2dial.extraction.structure.columns import Column, Matrix
from doc2dial.extraction.structure.declared import declared_outline, marked_out, uses_heading_styles
from doc2dial.extraction.structure.decoding import Scorers, decode
from doc2dial.extraction.structure.features import describe
from doc2dial.extraction.structure.looks import looks_of
from doc2dial.extraction.structure.opinion import Network, opinion_of
from doc2dial.extraction.structure.outline import Outline, content
from doc2dial.extraction.structure.segments import segmented, with_captions
from doc2dial.extraction.structure.tokens import tokens_of

SHIPPED = Path(__file__).with_name("weights")
CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
GRAPH = "model.onnx"
PAIR_GRAPH = "pairs.onnx"
FOREST = "forest.onnx"


@dataclass(frozen=True, slots=True)
class StructureModel:
    config: ModelConfig
    tokenizer: Tokenizer
    network: Network
    scorers: Scorers

    def outline(self, reading: Reading) -> Outline:
        blocks = segmented(content(reading.blocks))
        if not blocks:
            return Outline(())
        description = describe(blocks, reading.pages)
        opinion = opinion_of(tokens_of(description, self.tokenizer, self.config), self.network, self.config)
        return with_captions(decode(description, opinion, self.scorers, reading.bookmarks))


def find_outline(reading: Reading, folder: Path) -> Outline:
    """The model is not loaded for a file that declares everything that could be a heading."""
    blocks = content(reading.blocks)
    if uses_heading_styles(blocks) and not marked_out(pieces := segmented(blocks), looks_of(pieces)).any():
        return declared_outline(pieces)
    return load_model(folder).outline(reading)


def read_settings(folder: Path) -> tuple[ModelConfig, Tokenizer]:
    try:
        settings = json.loads((folder / CONFIG).read_text(encoding="utf-8"))
        if "block_features" not in settings or settings.get("format") == FORMAT:
            return ModelConfig(**settings), Tokenizer.from_str((folder / TOKENIZER).read_text(encoding="utf-8"))
    except Exception as error:
        raise _not_a_model(folder, error) from error
    raise ModelError(
        f"The structure model in {folder} was trained by another release, which measured pages differently. "
        "Train it again from the same labels (`doc2dial train structure LABELS --out NEW_FOLDER`) and set "
        "structure_model to that folder, or leave the setting out to use the shipped model. "
        "Then run `doc2dial reindex`."
    )


@cache
def load_model(folder: Path) -> StructureModel:
    config, tokenizer = read_settings(folder)
    graphs = [folder / PAIR_GRAPH, *[folder / FOREST] * config.trees]
    try:
        network, *_ = map(session, [folder / GRAPH, *graphs])
    except Exception as error:
        raise _not_a_model(folder, error) from error
    scorers = Scorers(*(partial(_score, graph) for graph in graphs))
    return StructureModel(config, tokenizer, partial(network.run, None), scorers)


@cache
def fingerprint(folder: Path) -> str:
    read_settings(folder)
    return digest(sorted(folder.glob("*.onnx")))


def _score(graph: Path, features: Matrix) -> Column:
    scores: Column = session(graph).run(None, {"features": features})[0][:, 0]
    return scores


def _not_a_model(folder: Path, error: Exception) -> ModelError:
    return ModelError(
        f"{folder} does not hold a whole structure model ({type(error).__name__}). "
        "Name a folder that `doc2dial train structure` wrote, or leave the setting out to use the shipped model."
    )
