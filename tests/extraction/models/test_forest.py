import lightgbm
import numpy as np
import pytest

from doc2dial.core.models import session
from doc2dial.extraction.models.forest import export_forest


@pytest.mark.parametrize("rows", [400, 5], ids=["trees", "a lone leaf"])
def test_the_onnx_trees_score_as_lightgbm_does(tmp_path, rows):
    features = np.random.default_rng(0).normal(size=(rows, 4)).round(1).astype(np.float32)
    data = lightgbm.Dataset(features, features[:, 0] * features[:, 1] > 0)
    booster = lightgbm.train({"objective": "binary", "verbose": -1, "num_threads": 1}, data, 10)
    export_forest(booster.dump_model(), tmp_path / "forest.onnx")
    scores = session(tmp_path / "forest.onnx").run(None, {"features": features})[0][:, 0]
    assert scores == pytest.approx(booster.predict(features, raw_score=True), abs=1e-5)
