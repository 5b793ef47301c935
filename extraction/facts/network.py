"""LIE's relation tagger: LayoutBERT, and a score for each tag of each token."""

from torch import Tensor, nn
from transformers import PreTrainedModel

from doc2dial.extraction.facts.tokens import FEATURES
from doc2dial.extraction.models.layout_bert import LayoutBert

_RARE_TAG = -6.0
_REACH = 9
_PHRASE = 3  # tokens
_PHRASE_KINDS = 160


class RelationTagger(nn.Module):
    """Each tag is scored by itself, not against the others, so that the same words can carry several relations.

    A convolution gives each token its neighbours, which a small transformer is slow to learn to attend to.
    Another finds the telling phrases of the whole sentence, wherever they stand.
    """

    def __init__(self, backbone: PreTrainedModel, tags: int, layout_step: int, dropout: float = 0.1) -> None:
        super().__init__()
        self.encoder = LayoutBert(backbone, FEATURES, layout_step)
        width = self.encoder.width
        self.neighbours = nn.Conv1d(width, width, _REACH, padding=_REACH // 2, bias=False)
        self.phrases = nn.Conv1d(width, _PHRASE_KINDS, _PHRASE, padding=_PHRASE // 2, bias=False)
        self.sentence = nn.Linear(_PHRASE_KINDS, width)
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Linear(width, tags)
        nn.init.constant_(self.head.bias, _RARE_TAG)

    def forward(self, ids: Tensor, mask: Tensor, boxes: Tensor, features: Tensor) -> Tensor:
        """ids and mask [clauses, length], boxes [..., 4], features [..., FEATURES] -> logits [clauses, length, tags]"""
        words = self.encoder.backbone.get_input_embeddings()(ids) * mask.unsqueeze(-1)
        nearby = self.neighbours(words.transpose(1, 2)).relu().transpose(1, 2)
        phrases = (self.phrases(words.transpose(1, 2)).relu() * mask.unsqueeze(1)).amax(2)
        states = self.encoder(ids, mask, boxes, features, nearby) + self.sentence(self.dropout(phrases)).unsqueeze(1)
        logits: Tensor = self.head(self.dropout(states))
        return logits
