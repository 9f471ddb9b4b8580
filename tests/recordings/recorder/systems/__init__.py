"""A module for each real system: how it starts, its `SETUPS` for replays, and its `SNAPSHOTS`."""

from importlib import import_module

from ..draws import Setup
from ..snapshot import Snapshots


def setup_named(name: str) -> Setup:
    """A setup's name begins with its module's."""
    setup: Setup = import_module(f"{__package__}.{name.partition('-')[0]}").SETUPS[name]
    return setup


def snapshots_named(system: str) -> Snapshots:
    snapshots: Snapshots = import_module(f"{__package__}.{system.replace('-', '_')}").SNAPSHOTS
    return snapshots
