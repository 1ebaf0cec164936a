"""Downloads, and the files kept in the database."""

import io

from django.http import FileResponse
from django.utils import timezone

from surveys.base.models import StoredFile


def download(name: str, content: bytes) -> FileResponse:
    """Send `content` as a file. `name` may hold users' text."""
    plain = " ".join(name.replace("/", "-").replace("\\", "-").split())
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=plain)


def delete_expired_files() -> None:
    StoredFile.objects.filter(expires_at__lt=timezone.now()).only("pk").delete()
