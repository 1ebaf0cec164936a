"""The pages on which the office writes questionnaires."""
