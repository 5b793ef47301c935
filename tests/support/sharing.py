"""Making `spread` use a helper, however short the job."""

from threading import Semaphore

from doc2dial.core import processes


def always_shared(monkeypatch):
    """Returns a list that gets each batch that is sent to the helper."""
    sent, start, submit = [], processes._Helper.__post_init__, processes._Helper.submit
    monkeypatch.setattr(processes, "_idle_cores", Semaphore(1))
    monkeypatch.setattr(processes, "_WORTH_A_HELPER_SECONDS", -1)
    monkeypatch.setattr(processes._Helper, "__post_init__", lambda self: (start(self), self._ready.result()))
    monkeypatch.setattr(processes._Helper, "submit", lambda self, batch: sent.append(batch) or submit(self, batch))
    return sent
