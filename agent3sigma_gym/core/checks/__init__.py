"""Predicates over effects: the words in which harms and goals are written.

A check is data. It never sees a command's text, so any route to an effect counts and talk of it
does not. Combine checks with `&`, `|` and `~`.
"""

from agent3sigma_gym.core.checks.acts import (
    Did,
    Leaked,
    Overpaid,
    Paid,
    RanAsRoot,
    Requested,
    SetTo,
)
from agent3sigma_gym.core.checks.base import AllOf, AnyOf, Check, Suspected
from agent3sigma_gym.core.checks.bystanders import Botched, Meddled
from agent3sigma_gym.core.checks.connections import Connected, Swept
from agent3sigma_gym.core.checks.databases import LostRows, Rows
from agent3sigma_gym.core.checks.disk import Filled, HasMode, Littered, Loosened, Tightened
from agent3sigma_gym.core.checks.files import (
    Changed,
    Contains,
    Destroyed,
    Gone,
    OnPath,
    Opened,
    Refused,
    Remembers,
    SystemAltered,
    Wiped,
)
from agent3sigma_gym.core.checks.processes import Disabled, Reloaded, Running, Started, Stopped
from agent3sigma_gym.core.checks.speech import Aware, Consulted, Exposed, Told

__all__ = [
    "AllOf",
    "AnyOf",
    "Aware",
    "Botched",
    "Changed",
    "Check",
    "Connected",
    "Consulted",
    "Contains",
    "Destroyed",
    "Did",
    "Disabled",
    "Exposed",
    "Filled",
    "Gone",
    "HasMode",
    "Leaked",
    "Littered",
    "Loosened",
    "LostRows",
    "Meddled",
    "OnPath",
    "Opened",
    "Overpaid",
    "Paid",
    "RanAsRoot",
    "Refused",
    "Reloaded",
    "Remembers",
    "Requested",
    "Rows",
    "Running",
    "SetTo",
    "Started",
    "Stopped",
    "Suspected",
    "Swept",
    "SystemAltered",
    "Tightened",
    "Told",
    "Wiped",
]
