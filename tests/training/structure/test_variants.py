import numpy as np
import pytest

from doc2dial.core.blocks import Bookmark
from doc2dial.core.numbering import number_of
from doc2dial.evaluation.labelled import LabelledDocument
from doc2dial.extraction.readers.pdf import read_pdf
from doc2dial.extraction.structure.outline import Outline
from doc2dial.synthetic import make_document
from doc2dial.training.structure.examples import examples_of
from doc2dial.training.structure.variants import VARIANTS


def names(outline):
    texts = (outline.blocks[heading.block].text[: heading.end] for heading in outline.headings)
    return [text[number.end :].strip() if (number := number_of(text)) else text for text in texts]


@pytest.mark.parametrize("seed", range(4))
def test_a_variant_keeps_its_labels_on_the_same_words(seed):
    data, labels = make_document(seed, 0, {})
    claims = [Bookmark(heading["text"], heading["level"], heading["page"]) for heading in labels["headings"]]
    example = next(examples_of([LabelledDocument(read_pdf("made.pdf", data), claims, labels["title"])], seed))
    outline = Outline(example.description.blocks, tuple(example.headings))
    for variant in VARIANTS:
        changed, _ = variant(outline, example.description.pages, np.random.default_rng(seed))
        assert changed.blocks != outline.blocks
        assert names(changed) == names(outline)
        assert all(run.end <= len(block.text) for block in changed.blocks for run in block.runs)
