"""Features for the second forest: how likely the first found each block's lookalikes and neighbours to be headings."""

import numpy as np

from doc2dial.extraction.structure.columns import Column, Columns, at, distance, group_sum, nearest, shifted
from doc2dial.extraction.structure.features import Description

_AGAINST_HEADINGS = ("size", "bold", "depth", "family", "indent")


def chance(logits: Column) -> Column:
    result: Column = (1 + np.tanh(logits / 2)) / 2
    return result


def agreement(description: Description, logits: Column) -> Columns:
    """Features from a first guess at which blocks are headings."""
    likely, own, chains = chance(logits), description.columns, description.chains
    columns = {"guess": logits, "guessed_share": np.full(len(likely), likely.mean())}
    for name, group in description.peers.items():
        others, total = group_sum(group) - 1, group_sum(group, likely) - likely
        columns[f"{name}_guess"] = np.where(others > 0, total / others.clip(1), -1)
        columns[f"{name}_guessed"] = np.log1p(total.clip(0))
    columns |= {f"guess_{by}": shifted(likely, by) for by in (-2, -1, 1, 2)}
    columns |= {f"guess_{link}": at(likely, getattr(chains, link)) for link in ("before", "after", "prefix")}
    columns["guess_children"] = np.bincount(chains.prefix + 1, likely, len(likely) + 1)[1:]
    columns["guessed_numbered"] = np.full(len(likely), likely @ (own["depth"] > 0) / (likely.sum() + 1))
    columns["guessed_listed"] = np.full(len(likely), likely @ own["listed"] / (likely.sum() + 1))
    columns["guessed_run_in"] = np.full(len(likely), likely @ (own["rest_length"] > 2) / (likely.sum() + 1))
    columns["over_headings"] = own["size"] - likely @ own["size"] / (likely.sum() + 1)
    for side, rows in zip(("last", "coming"), nearest(likely > 0.5), strict=True):
        columns[f"to_{side}"] = distance(rows)
        columns |= {f"{side}_{name}": own[name] - at(own[name], rows, -9) for name in _AGAINST_HEADINGS}
    return columns
