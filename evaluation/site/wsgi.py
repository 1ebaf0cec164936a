"""The site for a WSGI server of your own choice. `pingjiao serve` does not need it."""

from django.core.wsgi import get_wsgi_application
from django.db import connections

from evaluation.site.cli.startup import set_up_site
from evaluation.site.safeguards import refuse_missing_broker

refuse_missing_broker()
set_up_site()
connections.close_all()  # the server may fork
application = get_wsgi_application()
