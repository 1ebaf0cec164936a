from evaluation.reports.models.charts import Chart
from evaluation.reports.models.publications import Publication

__all__ = ["Chart", "Publication"]
