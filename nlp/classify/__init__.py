"""The classifier of §8: cut passages, read them, and derive a label by fixed rules."""
