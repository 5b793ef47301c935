import torch
from transformers import LayoutLMConfig

from doc2dial.extraction.models.dhformer import PeerPooling, ShiftedSparseAttention
from doc2dial.extraction.models.layout_bert import LayoutBert, compact_backbone, new_backbone

IDS, MASK = torch.tensor([[1, 2, 3]]), torch.ones(1, 3, dtype=torch.long)
HERE, THERE = (torch.tensor([[[left, 10, left + 50, 20]] * 3]) for left in (0, 700))


def test_layout_embeddings_start_as_no_change_and_then_tell_places_apart():
    model = LayoutBert(new_backbone(compact_backbone(10, 16, 1, 2, 8))).eval()
    assert torch.allclose(model(IDS, MASK, HERE), model.backbone(input_ids=IDS)[0], atol=1e-6)
    torch.nn.init.normal_(model.layout.x.weight)
    assert not torch.allclose(model(IDS, MASK, HERE), model(IDS, MASK, THERE))


def test_a_backbone_with_layout_embeddings_of_its_own_is_given_the_boxes():
    shape = LayoutLMConfig(vocab_size=10, hidden_size=16, num_hidden_layers=1, num_attention_heads=2)
    model = LayoutBert(new_backbone(shape.to_dict())).eval()
    assert not torch.allclose(model(IDS, MASK, HERE), model(IDS, MASK, THERE))


def reach(position, mask):
    torch.manual_seed(0)
    states = torch.randn(4, 4, 8, requires_grad=True)
    ShiftedSparseAttention(8, 2, 4)(states, mask).flatten(0, 1)[position].square().sum().backward()
    return states.grad.abs().sum(-1).flatten().nonzero()[:, 0].tolist()


def test_a_block_attends_to_its_window_and_its_shifted_window():
    assert reach(7, torch.ones(4, 4)) == [4, 5, 6, 7, 8, 9]


def test_padding_keeps_the_start_of_a_document_from_its_end():
    assert reach(0, (torch.arange(16) < 14).float().view(4, 4)) == [0, 1, 2, 3]


def test_a_block_hears_of_its_peers_in_any_window_and_of_no_others():
    torch.manual_seed(0)
    states, peers = torch.randn(4, 4, 8, requires_grad=True), torch.arange(16).view(4, 4, 1)
    peers[3, 2] = 1
    PeerPooling(8, 1)(states, peers)[0, 1].square().sum().backward()
    assert states.grad.abs().sum(-1).flatten().nonzero()[:, 0].tolist() == [1, 14]
