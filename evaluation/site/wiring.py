"""Who handles each kind of job, and what the periodic sweep does.

Dotted paths, so that a web process never loads the libraries that only workers need.
"""

JOB_HANDLERS = {
    "send-mail": "surveys.base.outbox.send_due_mail",
    "scrub-boxes": "surveys.campaigns.scrubbing.scrub_boxes",
    "score-campaign": "evaluation.scoring.execution.score_campaign",
    "check-roster": "surveys.campaigns.rosters.uploads.check_upload",
    "import-roster": "surveys.campaigns.rosters.uploads.import_upload",
    "delete-term": "surveys.roster.terms.delete_in_job",
    "open-campaign": "surveys.campaigns.launching.open_in_job",
    "send-digests": "surveys.campaigns.mailings.send_digests",
    "export-completion": "surveys.campaigns.completion.export_in_job",
    "refresh-invitations": "surveys.campaigns.refreshing.refresh_invitations",
    "export-results": "evaluation.reports.dashboards.exporting.export_in_job",
    "export-comparison": "evaluation.reports.runs.exporting.export_in_job",
    "import-ratings": "surveys.campaigns.ratings.jobs.import_in_job",
    "analyse-table": "evaluation.scoring.studies.execution.analyse_in_job",
    "release-comments": "evaluation.reports.comments.bulk.release_in_job",
    "change-held-words": "evaluation.reports.comments.bulk.change_words_in_job",
    "archive-reports": "evaluation.reports.archive.build_archive",
    "push-roster": "evaluation.site.api.pushing.push_in_job",
}

SWEEP_STEPS = [
    "surveys.campaigns.lifecycle.open_and_close_due_campaigns",
    "surveys.base.jobs.requeue_quiet_jobs",
    "surveys.base.outbox.send_due_mail_soon",
    "surveys.base.outbox.delete_old_mail",
    "surveys.base.files.delete_expired_files",
    "evaluation.reports.charts.drawing.delete_old_charts",
    "surveys.campaigns.mailings.start_due_mailings",
    "surveys.roster.sign_in.clearing.clear_expired",
    "surveys.campaigns.ratings.jobs.delete_abandoned_ballots",
    "evaluation.reports.publishing.announce_due_publications",
    "evaluation.reports.comments.screening.screen_new_comments",
    "surveys.campaigns.scrubbing.retry_failed_scrubs",
    "surveys.campaigns.scrubbing.truncate_write_ahead_log",
]

# What the layers above campaigns want checked before one opens.
READINESS_CHECKS = ["evaluation.scoring.campaign_policy.check_policy"]

# What they carry over when a campaign is copied.
COPY_STEPS = ["evaluation.scoring.campaign_policy.copy_policy"]

# What they do as one closes, in the same transaction.
CLOSING_STEPS = ["evaluation.scoring.voiding.void_left_out_teachings"]
