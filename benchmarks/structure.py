"""What each part of the structure model is worth: the headings of a folder's PDFs, found with that part left out.

    python -m benchmarks.structure FOLDER OUT
    score.py hierarchy FOLDER --predictions OUT/whole.jsonl      and so on for each file in OUT

Nothing is trained again, so a part that is left out is one that the others were trained to rely on.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from doc2dial.core.blocks import Reading
from doc2dial.extraction.models.chunks import BlockTokens
from doc2dial.extraction.readers.pdf import read_pdf
from doc2dial.extraction.structure.columns import matrix
from doc2dial.extraction.structure.decoding import Scorers, decode
from doc2dial.extraction.structure.features import Description, describe
from doc2dial.extraction.structure.model import SHIPPED, StructureModel, load_model
from doc2dial.extraction.structure.opinion import Opinion, opinion_of
from doc2dial.extraction.structure.outline import Outline, at_depths, content
from doc2dial.extraction.structure.sections import sections_of
from doc2dial.extraction.structure.segments import segmented, with_captions
from doc2dial.extraction.structure.tokens import tokens_of


def outlines(reading: Reading, model: StructureModel) -> Iterator[tuple[str, Outline]]:
    description = describe(segmented(content(reading.blocks)), reading.pages)
    tokens, scorers = tokens_of(description, model.tokenizer, model.config), model.scorers

    def read(tokens: BlockTokens) -> Opinion:
        return opinion_of(tokens, model.network, model.config)

    opinion, alone = read(tokens), np.indices(tokens.peers.shape)[0]
    unknown = np.where(tokens.ends > 0, model.config.mask_id, tokens.ids)
    for name, (its_opinion, its_scorers) in {
        "whole": (opinion, scorers),
        "networks-alone": (opinion, Scorers(scorers.pairs)),
        "no-dhformer": (_by_trees(description, scorers), Scorers(scorers.pairs)),
        "no-pair-scorer": (opinion, scorers._replace(pairs=lambda features: np.zeros(len(features)))),
        "no-bilinear-head": (opinion._replace(as_child=0 * opinion.as_child), scorers),
        "no-words": (read(tokens._replace(ids=unknown)), scorers),
        "no-peers": (read(tokens._replace(peers=alone)), scorers),
    }.items():
        yield name, with_captions(decode(description, its_opinion, its_scorers, reading.bookmarks))
    bare = tuple(replace(block, backdrop=None) for block in reading.blocks)
    yield "no-graphics", model.outline(replace(reading, blocks=bare))


def _by_trees(description: Description, scorers: Scorers) -> Opinion:
    """The trees' odds. A heading ends with its lead phrase, or with its number if it leads an untitled article."""
    assert scorers.forest is not None
    columns, count = description.columns, len(description.blocks)
    untitled = columns["han_article"] & (columns["ends_period"] + columns["ends_colon"] > 0)
    ends = [
        look.number.end if look.number and is_untitled and look.style_end - look.start not in range(1, 20) else look.end
        for look, is_untitled in zip(description.looks, untitled, strict=True)
    ]
    odds = scorers.forest(matrix(columns))
    return Opinion(odds, np.zeros(count), np.array(ends), np.zeros((count, 1)), np.zeros((count + 1, 1)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--model", type=Path, default=SHIPPED)
    options = parser.parse_args()
    lines: dict[str, list[str]] = {}
    for path in sorted(options.folder.rglob("*.pdf")):
        for name, outline in outlines(read_pdf(path.name, path.read_bytes()), load_model(options.model)):
            sections = sections_of(replace(outline, headings=tuple(at_depths(outline.headings))))
            headings = [{"text": s.heading, "level": s.level, "page": s.page} for s in sections if s.path]
            lines.setdefault(name, []).append(json.dumps({"source": path.name, "headings": headings}) + "\n")
    options.out.mkdir(parents=True, exist_ok=True)
    for name, rows in lines.items():
        (options.out / f"{name}.jsonl").write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
