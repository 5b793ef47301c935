import numpy as np
import pytest
import torch

from doc2dial.core.errors import InputError, ModelError
from doc2dial.training import loop
from doc2dial.training.loop import Schedule, fit

SCHEDULE = Schedule(steps=40, learning_rate=0.2, half=False)


def run(checkpoint=None, schedule=SCHEDULE, stop_after=None):
    torch.manual_seed(0)
    model, drawn = torch.nn.Sequential(torch.nn.Dropout(0.05), torch.nn.Linear(2, 1)), []

    def draw(random):
        if len(drawn) == stop_after:
            raise KeyboardInterrupt
        drawn.append(points := random.normal(size=(32, 2)).astype(np.float32))
        return {"x": points, "y": 2 * points[:, :1]}

    losses = fit(model, draw, lambda batch: (model(batch["x"]) - batch["y"]).square().mean(), schedule, checkpoint)
    return model[1].weight.tolist(), losses, len(drawn)


def test_the_loss_falls():
    _, losses, _ = run()
    assert np.mean(losses[-5:]) < losses[0] / 5


def test_a_broken_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "run.pt", stop_after=15)
    assert run(tmp_path / "run.pt") == (*run()[:2], 25)


def test_a_checkpoint_of_other_settings_is_refused(tmp_path):
    run(tmp_path / "run.pt")
    with pytest.raises(InputError, match="other settings"):
        run(tmp_path / "run.pt", Schedule(steps=50, learning_rate=0.2))


def test_divergence_is_reported():
    with pytest.raises(ModelError, match="lower learning rate"):
        run(schedule=Schedule(steps=40, learning_rate=1e30, half=False))
