"""Reading a backup as docs/backup.md describes it, with none of the site's own code."""

import gzip
import json


def read_tables(backup):
    tables = {}
    for line in gzip.decompress(backup).splitlines()[1:-1]:
        item = json.loads(line)
        if isinstance(item, dict):
            columns, rows = item["columns"], tables.setdefault(item["table"], [])
        else:
            rows.append(dict(zip(columns, item, strict=True)))
    return tables
