"""Values, figure extraction, the check, the classifier and the model client."""
