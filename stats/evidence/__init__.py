"""The measures of the evidence method (§9, §10), as functions of the analysts' views."""
