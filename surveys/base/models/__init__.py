from surveys.base.models.audit import AuditEvent
from surveys.base.models.campus import Campus
from surveys.base.models.files import ColumnMemory, StoredFile
from surveys.base.models.jobs import Job
from surveys.base.models.mail import Mail

__all__ = ["AuditEvent", "Campus", "ColumnMemory", "Job", "Mail", "StoredFile"]
