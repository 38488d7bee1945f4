"""The study file, one module a table. `study.settings.study_file` puts them together."""
