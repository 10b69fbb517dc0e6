"""Stores what markers save in formgrader at once, under their names."""

from collections.abc import Callable
from functools import wraps
from getpass import getuser
from typing import Any

from cachetools import LRUCache

from autograder.errors import UserError
from autograder.plugin.converters import course_of

# What each marker's page had on show when it was drawn, by their name and the page's id.
_shown: LRUCache[tuple[str, str], dict[str, str]] = LRUCache(maxsize=10_000)


def follow_markers() -> None:
    from nbgrader.server_extensions.formgrader import apihandlers, handlers

    def of_grade(handler: Any, row: str) -> str:
        return str(handler.gradebook.find_grade_by_id(row).notebook_id)

    def of_comment(handler: Any, row: str) -> str:
        return str(handler.gradebook.find_comment_by_id(row).notebook_id)

    _after(handlers.SubmissionHandler, "get", _note_page, lambda _, page: page)
    _after(apihandlers.GradeHandler, "put", _credit, of_grade)
    _after(apihandlers.CommentHandler, "put", _credit, of_comment)
    _after(apihandlers.FlagSubmissionHandler, "post", _credit, lambda _, page: page)


def _after(
    handler_class: Any, method: str, act: Callable[..., None], page_of: Callable[[Any, str], str]
) -> None:
    stock = getattr(handler_class, method)

    @wraps(stock)
    def followed(handler: Any, row: str) -> None:
        stock(handler, row)
        config = handler.coursedir.parent.config
        if handler.get_status() == 200 and config.Autograder.get("installed"):
            from autograder.gradebook import open_gradebook

            try:
                course = course_of(handler.coursedir, config)
                with open_gradebook(course) as gradebook:
                    act(gradebook, page_of(handler, row), _name(handler.current_user))
            except (UserError, OSError) as error:
                # The marker's entry is saved, and the next command will notice it.
                handler.log.warning("The autograder could not follow this: %s", error)

    setattr(handler_class, method, followed)


def _note_page(gradebook: Any, page: str, who: str) -> None:
    _shown[who, page] = gradebook.on_show(page)


def _credit(gradebook: Any, page: str, who: str) -> None:
    gradebook.credit(page, who, _shown.get((who, page), {}))


def _name(user: Any) -> str:
    """Without a hub, Jupyter makes up a name for each browser, and the login tells more."""
    name = str(getattr(user, "username", user))
    return getuser() if getattr(user, "name", "").startswith("Anonymous ") else name
