"""The REST API. It calls the same functions and permission rules as the pages."""
