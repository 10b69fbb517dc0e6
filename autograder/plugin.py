from traitlets.config import Config


def install(config: Config) -> None:
    """Placeholder, replaced in the next commit."""
