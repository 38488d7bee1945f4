"""`[monitor]`: the settings of the monitor template."""

from study.settings.section import Section


class MonitorSettings(Section):
    """The table's keys."""
