import json

from django.test import Client

from evaluation.scoring.runs import start_run
from evaluation.site.api.tokens import make_token
from models_engine.rules import ModelSettings
from tests.cast import work_off


class Api:
    """Calls the API as a program would: with a token, and no cookie."""

    def __init__(self, person, read_only=False, days=None):
        self.secret = make_token(person, "Test", read_only=read_only, days=days)
        headers = {"Authorization": f"Bearer {self.secret}"}
        self.client = Client(enforce_csrf_checks=True, headers=headers)

    def send(self, method, path, body=None, **options):
        data = body if isinstance(body, bytes) else "" if body is None else json.dumps(body)
        return self.client.generic(method, f"/api/v1/{path}", data, "application/json", **options)

    def __call__(self, method, path, body=None, status=200):
        reply = self.send(method, path, body)
        assert reply.status_code == status, reply.content
        return reply.json() if reply.content else None

    def get(self, path, status=200):
        return self("GET", path, status=status)

    def rows(self, path):
        return self.get(path)["results"]

    def finish(self, job):
        work_off()
        return self.get(f"jobs/{job['id']}/")


def score(cast, campaign=None):
    run = start_run(campaign or cast.campaign, cast.office, ModelSettings(learners=False))
    work_off()
    run.refresh_from_db()
    assert run.finished_at, run.job.error
    return run
