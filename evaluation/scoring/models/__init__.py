from evaluation.scoring.models import experts, studies
from evaluation.scoring.models.policies import CampaignPolicy, Policy
from evaluation.scoring.models.results import DepartmentResult, TeachingResult
from evaluation.scoring.models.runs import Analysis, Run, Voiding

__all__ = [
    "Analysis",
    "CampaignPolicy",
    "DepartmentResult",
    "Policy",
    "Run",
    "TeachingResult",
    "Voiding",
    "experts",
    "studies",
]
