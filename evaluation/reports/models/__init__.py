from evaluation.reports.models.charts import Chart
from evaluation.reports.models.publications import Publication
from evaluation.reports.models.responses import Appeal, Reply
from evaluation.reports.models.words import HeldWords

__all__ = ["Appeal", "Chart", "HeldWords", "Publication", "Reply"]
