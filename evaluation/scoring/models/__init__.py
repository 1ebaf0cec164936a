from evaluation.scoring.models import studies
from evaluation.scoring.models.experts import Comparison, Expert, Panel
from evaluation.scoring.models.policies import CampaignPolicy, Policy
from evaluation.scoring.models.results import DepartmentResult, TeachingResult
from evaluation.scoring.models.runs import Analysis, Run, Voiding

__all__ = [
    "Analysis",
    "CampaignPolicy",
    "Comparison",
    "DepartmentResult",
    "Expert",
    "Panel",
    "Policy",
    "Run",
    "TeachingResult",
    "Voiding",
    "studies",
]
