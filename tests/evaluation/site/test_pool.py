import os
from types import SimpleNamespace

from kombu.asynchronous.hub import Hub

from evaluation.site.serving.pool import WatchfulPool


def test_a_child_that_celery_stopped_watching_is_watched_again_on_reconnecting():
    pipe, hub, pool = os.pipe(), Hub(), object.__new__(WatchfulPool)
    child = SimpleNamespace(_popen=SimpleNamespace(sentinel=pipe[0]))
    pool._track_child_process(child, hub)
    pool._untrack_child_process(child, hub)
    pool._track_child_process(child, hub)
    assert list(hub.readers) == [child._sentinel_poll]
    hub.close()
    for descriptor in (*pipe, child._sentinel_poll):
        os.close(descriptor)
