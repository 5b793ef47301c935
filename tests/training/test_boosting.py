import numpy as np

from doc2dial.core.processes import in_own_process
from doc2dial.training.boosting import train_trees


def test_trees_are_trained_and_added_to_without_loading_lightgbm_in_the_caller():
    def work():
        import sys

        features = np.random.default_rng(0).normal(size=(400, 3))
        settings, labels = {"objective": "binary", "verbose": -1, "num_threads": 1}, features[:, 0] > 0
        first = train_trees(settings, features, labels, 5)
        more = train_trees(settings, features, labels, 3, np.ones(400), first)
        return ((more.scores(features) > 0) == labels).mean(), len(more.dump()["tree_info"]), "lightgbm" in sys.modules

    right, trees, is_loaded = in_own_process(work)
    assert right > 0.95 and trees == 8 and not is_loaded
