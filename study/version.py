"""The release, as it appears in the user agent, the manifest and `evidence --version`."""

VERSION = "0.1.0"
