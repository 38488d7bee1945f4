"""One folder an engine: a driver that saves, and a parser of what was saved."""
