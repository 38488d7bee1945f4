"""What differs between the kinds of study, one module a template."""

import importlib

from producer.templates.base import Template
from study.settings.study_file import Settings


def template_of(settings: Settings) -> Template:
    """The `TEMPLATE` of the module that the study file names."""
    template: Template = importlib.import_module(f"producer.templates.{settings.template}").TEMPLATE
    return template
