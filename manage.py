#!/usr/bin/env python
"""Django's own commands, on the site that `pingjiao serve` would run."""

import os

from django.core.management import execute_from_command_line

from evaluation.site.home import prepare_home

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evaluation.site.settings")
    prepare_home()
    execute_from_command_line()
