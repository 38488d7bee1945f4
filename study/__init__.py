"""The study file, the manifest, and the types that two packages exchange."""
