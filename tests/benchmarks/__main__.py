"""`make bench`, or some parts of it: `make bench ARGS="term commands"`. Prints Markdown."""

import os
import sys
from importlib import import_module

import django

PARTS = ("engine", "term", "demo", "large", "longest", "tenfold", "commands")

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no benchmark called {unknown.pop()}. Choose from: {', '.join(PARTS)}")
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
for part in sys.argv[1:] or PARTS:
    print(f"\n## {part}\n", flush=True)
    import_module(f"tests.benchmarks.{part}").main()
