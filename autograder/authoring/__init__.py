"""From source notebooks to releases: sync, release, audit and scaffolding."""
