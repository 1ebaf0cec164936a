"""The site's own settings, on a throw-away database: PostgreSQL if DATABASE_URL is set."""

import atexit
import os
import shutil
import tempfile

_home = tempfile.mkdtemp(prefix="pingjiao-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ["PINGJIAO_HOME"] = _home
os.environ.setdefault("PINGJIAO_SECRET_KEY", "only-for-tests-" + "0123456789" * 4)

from evaluation.site.settings import *  # noqa: E402, F403
from evaluation.site.settings import DATABASES  # noqa: E402

# SQLite in a file, because threads cannot share its in-memory database under load.
_sqlite = DATABASES["default"]["ENGINE"].endswith("sqlite3")
DATABASES["default"]["TEST"] = {
    "NAME": f"{_home}/pingjiao.sqlite3" if _sqlite else f"test_pingjiao_{os.getpid()}"
}
DATABASES["default"]["CONN_MAX_AGE"] = 0
REDIS_URL = ""  # tests that need a broker start their own
EMAIL_HOST = "127.0.0.1"  # mail goes to Django's in-memory outbox unless a test says otherwise
