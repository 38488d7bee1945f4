"""`[citations]`: the settings of the citations template."""

from study.settings.section import Section


class CitationsSettings(Section):
    """The table's keys."""
