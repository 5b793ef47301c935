"""LIE's relation tagger: LayoutBERT, and a score for each tag of each token."""

from torch import Tensor, nn
from transformers import PreTrainedModel

from doc2dial.extraction.facts.tokens import FEATURES
from doc2dial.extraction.models.layout_bert import LayoutBert

_RARE_TAG = -6.0
_REACH = 9


class RelationTagger(nn.Module):
    """Each tag is scored by itself, not against the others, so that the same words can carry several relations.

    A convolution gives each token its neighbours, which a small transformer is slow to learn to attend to.
    """

    def __init__(self, backbone: PreTrainedModel, tags: int, layout_step: int, dropout: float = 0.1) -> None:
        super().__init__()
        self.encoder = LayoutBert(backbone, FEATURES, layout_step)
        width = self.encoder.width
        self.neighbours = nn.Conv1d(width, width, _REACH, padding=_REACH // 2, bias=False)
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Linear(width, tags)
        nn.init.constant_(self.head.bias, _RARE_TAG)

    def forward(self, ids: Tensor, mask: Tensor, boxes: Tensor, features: Tensor) -> Tensor:
        """ids and mask [clauses, length], boxes [..., 4], features [..., FEATURES] -> logits [clauses, length, tags]"""
        words = self.encoder.backbone.get_input_embeddings()(ids) * mask.unsqueeze(-1)
        nearby = self.neighbours(words.transpose(1, 2)).relu().transpose(1, 2)
        logits: Tensor = self.head(self.dropout(self.encoder(ids, mask, boxes, features, nearby)))
        return logits
