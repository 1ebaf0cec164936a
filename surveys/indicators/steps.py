"""For forms that are sent again at each step, by htmx or as a plain post."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect


def move_on(request: HttpRequest, route: str, *args: int) -> HttpResponse:
    response = redirect(route, *args)
    if "HX-Request" in request.headers:
        return HttpResponse(headers={"HX-Redirect": response.url})
    return response


def typed(post: QueryDict, name: str) -> str:
    """A one-line field. PostgreSQL stores no NUL."""
    return " ".join(post.get(name, "").replace("\0", "").split())
