"""Settings of the REST API and its schema."""

from typing import Any

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "evaluation.site.api.callers.TokenAuthentication",
        "evaluation.site.api.callers.BrowserAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["evaluation.site.api.callers.HasRole"],
    "DEFAULT_THROTTLE_CLASSES": ["evaluation.site.api.callers.AccountRate"],
    "DEFAULT_PARSER_CLASSES": ["evaluation.site.api.bodies.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "evaluation.site.api.bodies.AlwaysJson",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "evaluation.site.api.describing.Operation",
    "EXCEPTION_HANDLER": "evaluation.site.api.errors.reply_to_error",
}

SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "Pingjiao",
    "VERSION": "1",
    "DESCRIPTION": (
        "Send `Authorization: Bearer TOKEN`, or sign in with this browser. A token acts as its "
        "person, and what that person may not see answers 404. A time without an offset is campus "
        "time. Messages follow `Accept-Language`. Every failure has the form of `Failure`."
    ),
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],  # choices stay beside their fields, where a reader looks
    "SORT_OPERATIONS": False,
}
