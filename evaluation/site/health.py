"""GET /healthz, for load balancers and container health checks."""

from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from surveys.roster.access import public


@public
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Healthy means that students can submit, which needs the database and nothing else."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return JsonResponse({"status": "unavailable", "database": "unreachable"}, status=503)
    return JsonResponse({"status": "ok", "database": "ok"})
