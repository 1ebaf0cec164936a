"""A process that calls functions against a site's database, which the test's own is not."""

import os
import pickle
import subprocess
import sys
import traceback
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


class Console:
    def __init__(self, env):
        self.process = subprocess.Popen(
            [sys.executable, "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=env,
            cwd=CHECKOUT,
        )

    def call(self, function, *arguments, **keywords):
        pickle.dump((function, arguments, keywords), self.process.stdin)
        self.process.stdin.flush()
        failure, value = pickle.load(self.process.stdout)
        assert not failure, failure
        return value

    def close(self):
        self.process.kill()
        self.process.communicate()


def answer_calls():
    from django.db import connection

    from evaluation.site.cli.startup import set_up_django

    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    set_up_django()
    while sys.stdin.buffer.peek(1):
        function, arguments, keywords = pickle.load(sys.stdin.buffer)
        try:
            reply = pickle.dumps(("", function(*arguments, **keywords)))
        except Exception:
            reply = pickle.dumps((traceback.format_exc(), None))
        connection.close()
        replies.write(reply)
        replies.flush()


if __name__ == "__main__":
    answer_calls()
