"""The publication bundle: building it, and checking it without the study."""
