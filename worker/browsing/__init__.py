"""A browser engine's turn in a block: its questions, the exit checks around them, and what the operator is told."""
