from evaluation.scoring.models.experts import Comparison, Expert, Panel
from evaluation.scoring.models.policies import CampaignPolicy, Policy
from evaluation.scoring.models.results import DepartmentResult, TeachingResult
from evaluation.scoring.models.runs import Analysis, Run, Voiding
from evaluation.scoring.models.studies import StudyRow, TableStudy

__all__ = [
    "Analysis",
    "CampaignPolicy",
    "Comparison",
    "DepartmentResult",
    "Expert",
    "Panel",
    "Policy",
    "Run",
    "StudyRow",
    "TableStudy",
    "TeachingResult",
    "Voiding",
]
