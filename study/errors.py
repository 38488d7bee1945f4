"""Failures that the person at the keyboard can act on. Anything else that is raised is a bug."""


class EvidenceError(Exception):
    """The work cannot go on; the message names the cause and the remedy. The command exits 1."""


class BadInput(EvidenceError):
    """A file, setting or argument is wrong; the message names the place. The command exits 2."""


class Unavailable(EvidenceError):
    """Something of our own (browser, proxy, model) is down. A job that meets it waits and spends no try."""
