"""The periodic sweep. It needs no broker, so campaigns open and close while Redis is away."""

import logging
import time
from typing import NoReturn

from django.conf import settings
from django.db import InterfaceError, OperationalError, close_old_connections
from django.utils import translation
from django.utils.module_loading import import_string

from evaluation.site.wiring import SWEEP_STEPS
from surveys.base.campus import campus

logger = logging.getLogger(__name__)


def sweep(*more_steps: str) -> None:
    for step in (*SWEEP_STEPS, *more_steps):
        try:
            close_old_connections()
            with translation.override(campus().language):  # which its jobs then work in
                import_string(step)()
        except (OperationalError, InterfaceError) as error:
            logger.warning("%s waits for the database: %s", step, str(error).partition("\n")[0])
        except Exception:
            logger.exception("The sweep could not do %s", step)


def sweep_for_ever(*more_steps: str) -> NoReturn:
    while True:
        sweep(*more_steps)
        time.sleep(settings.SWEEP_SECONDS)
