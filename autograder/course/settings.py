"""`c.Autograder`: every setting of ours, with its type, its default and its meaning."""

from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec
from traitlets import Bool, Dict, Int, List, TraitError, Unicode, validate
from traitlets.config import Config, Configurable

from autograder.errors import UserError
from autograder.model import Limits

_SECTIONS = {"Autograder", "Autograde", "AutogradeApp"}  # The last two are nbgrader's.


@dataclass(frozen=True)
class Group:
    """Assignments handed in and totalled together: all of some, and the best of the others."""

    name: str
    all_of: tuple[str, ...] = ()
    best_of: tuple[str, ...] = ()

    @property
    def members(self) -> tuple[str, ...]:
        return self.all_of + self.best_of


class _Members(msgspec.Struct, forbid_unknown_fields=True):
    all_of: tuple[str, ...] = ()
    best_of: tuple[str, ...] = ()


class _Folders(List):
    """A list of strings or paths. Unlike `List`, it takes no bare string for a list of one."""

    def set(self, owner: Any, value: Any) -> None:
        if not isinstance(value, list | tuple) or not all(isinstance(v, str | Path) for v in value):
            raise TraitError(f"c.Autograder.{self.name} must be a list of folders, not {value!r}.")
        super().set(owner, list(map(str, value)))


def _limit(default: int, meaning: str) -> Any:
    return Int(default, min=1, help=meaning).tag(config=True)


class Autograder(Configurable):
    groups: Any = Dict(
        help='Assignments with one total: {"name": {"all_of": [...], "best_of": [...]}}.'
    ).tag(config=True)
    timezone = Unicode(help="The zone of deadlines. By default, Exchange.timezone.").tag(
        config=True
    )
    datasets = Unicode(help="The package that declares the course's data sets.").tag(config=True)
    readable = _Folders(help="More folders that student code may read and import from.").tag(
        config=True
    )
    libraries = List(
        Unicode(), help="Packages that students may use in any assignment. Each zip asks for them."
    ).tag(config=True)
    unconfined = Bool(False, help="Run student code with no confinement.").tag(config=True)
    second_chance = Bool(
        None,
        allow_none=True,
        help="Retry later tests with a failed answer put right. By default, if they are judged.",
    ).tag(config=True)
    installed = Bool(False, help="Set by `install`: nbgrader's own commands come here.").tag(
        config=True
    )
    memory_mb = _limit(Limits.memory_mb, "Memory for a submission, beyond the loaded libraries.")
    disk_mb = _limit(Limits.disk_mb, "Room for the files that a submission writes.")
    processes = _limit(Limits.processes, "Processes that a submission may have at once.")
    output_kb = _limit(Limits.output_kb, "Printed text that is kept from one cell.")
    total_seconds = Int(
        None, min=1, allow_none=True, help="Time for a whole submission. By default, 20 cells'."
    ).tag(config=True)
    attempts = _limit(20, "How often a student may hand an assignment in to `autograder serve`.")
    unlisted = List(
        Unicode(), help="Released assignments that `autograder serve` keeps from students."
    ).tag(config=True)

    @validate("groups")
    def _as_groups(self, proposal: Any) -> dict[str, Group]:
        return {name: _group(name, members) for name, members in proposal.value.items()}


def read_settings(config: Config) -> Autograder:
    """traitlets only warns of a name that it does not know, and the default would apply unseen."""
    known = Autograder.class_trait_names(config=True)
    for name in sorted(config.Autograder.keys() - set(known)):
        near = get_close_matches(name, known, n=1)
        advice = f"Did you mean {near[0]}?" if near else f"There are: {', '.join(known)}."
        raise UserError(f"There is no setting c.Autograder.{name}. {advice}")
    for section in get_close_matches("Autograder", config.keys() - _SECTIONS, cutoff=0.85):
        if config[section]:
            raise UserError(f"Nothing reads c.{section}. Did you mean c.Autograder?")
    if strays := sorted(config.Autograde.keys() & set(known)):
        raise UserError(f"c.Autograde.{strays[0]} should be c.Autograder.{strays[0]}.")
    try:
        return Autograder(config=config)
    except TraitError as error:
        raise UserError(f"A setting in c.Autograder is refused. {error}") from error


def _group(name: str, declared: Any) -> Group:
    if isinstance(declared, Group):
        return declared
    try:
        members = msgspec.convert(declared, _Members)
    except msgspec.ValidationError as error:
        raise TraitError(
            f"In groups, {name!r} takes the lists all_of and best_of: {error}."
        ) from error
    group = Group(name, members.all_of, members.best_of)
    if not group.members or len(set(group.members)) < len(group.members):
        raise TraitError(f"In groups, {name!r} must list some assignments, each of them once.")
    return group
