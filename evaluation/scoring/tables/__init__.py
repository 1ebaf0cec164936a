"""Running the models on one table, with no database: `pingjiao analyze` and table studies."""

from .analysis import Analysis, analyze_study, build_study, indicator_tree
from .plan import ScaleNeeded, TablePlan, plan_table
from .report import analysis_data
from .summary import summary_text
from .workbook import analysis_workbook

__all__ = [
    "Analysis",
    "ScaleNeeded",
    "TablePlan",
    "analysis_data",
    "analysis_workbook",
    "analyze_study",
    "build_study",
    "indicator_tree",
    "plan_table",
    "summary_text",
]
