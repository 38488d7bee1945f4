"""`[ledger]`: the settings of the ledger template."""

from study.settings.section import Section


class LedgerSettings(Section):
    """The table's keys."""
