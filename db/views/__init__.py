"""The views that analysts, the statistics, the report and the exports all read."""
