"""Boosted trees as ONNX, so that using them needs neither LightGBM nor what it imports."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_AT_MOST = 0  # the operator's BRANCH_LEQ


def export_forest(dump: dict[str, Any], path: Path) -> None:
    """Write LightGBM's `Booster.dump_model()` as `features` [rows, columns] -> `score` [rows, 1], a raw score."""
    splits: list[list[Any]] = []
    leaves: list[float] = []

    def add(node: dict[str, Any]) -> tuple[int, int]:
        if "leaf_value" in node:
            leaves.append(node["leaf_value"])
            return len(leaves) - 1, 1
        splits.append(split := [node["split_feature"], _rounded_down(node["threshold"])])
        index = len(splits) - 1
        split += [*add(node["left_child"]), *add(node["right_child"])]
        return index, 0

    def with_split(node: dict[str, Any]) -> dict[str, Any]:
        stump = {"split_feature": 0, "threshold": 0.0, "left_child": node, "right_child": node}
        return stump if "leaf_value" in node else node

    roots = [add(with_split(tree["tree_structure"]))[0] for tree in dump["tree_info"]]
    features, thresholds, left, left_is_leaf, right, right_is_leaf = zip(*splits, strict=True)
    trees = helper.make_node(
        "TreeEnsemble",
        ["features"],
        ["score"],
        domain="ai.onnx.ml",
        n_targets=1,
        tree_roots=roots,
        nodes_featureids=features,
        nodes_splits=numpy_helper.from_array(np.array(thresholds, np.float32)),
        nodes_modes=numpy_helper.from_array(np.full(len(splits), _AT_MOST, np.uint8)),
        nodes_truenodeids=left,
        nodes_trueleafs=left_is_leaf,
        nodes_falsenodeids=right,
        nodes_falseleafs=right_is_leaf,
        leaf_targetids=[0] * len(leaves),
        leaf_weights=numpy_helper.from_array(np.array(leaves, np.float32)),
    )
    graph = helper.make_graph(
        [trees],
        "forest",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, [None, dump["max_feature_idx"] + 1])],
        [helper.make_tensor_value_info("score", TensorProto.FLOAT, [None, 1])],
    )
    operators = [helper.make_opsetid("", 21), helper.make_opsetid("ai.onnx.ml", 5)]
    onnx.save(helper.make_model_gen_version(graph, opset_imports=operators), path)


def _rounded_down(threshold: float) -> np.float32:
    """The float32 threshold that splits float32 values exactly as the float64 one does."""
    near = np.float32(threshold)
    return near if float(near) <= threshold else np.nextafter(near, np.float32(-np.inf))
