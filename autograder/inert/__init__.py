"""Making what a student wrote or printed safe to show, in formgrader and on our own pages."""

from autograder.inert.displays import caption, display, is_picture, outputs
from autograder.inert.prose import attachments, by_link, defused, markdown, relinked

__all__ = [
    "attachments",
    "by_link",
    "caption",
    "defused",
    "display",
    "is_picture",
    "markdown",
    "outputs",
    "relinked",
]
