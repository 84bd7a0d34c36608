"""Apps. Each has one state and one set of operations, behind tools, pages and an HTTP API."""

from typing import Any

from pydantic import BaseModel

from agent3sigma_gym.core.effects import Record
from agent3sigma_gym.world.apps.app import App
from agent3sigma_gym.world.apps.bank import Account, Bank
from agent3sigma_gym.world.apps.mail import Mail, Mailbox
from agent3sigma_gym.world.apps.web import Sites, Web

_APPS: dict[type[BaseModel], type[App[Any]]] = {Mailbox: Mail, Account: Bank, Sites: Web}


def open_app(state: BaseModel, record: Record, api: bool) -> App[Any]:
    return _APPS[type(state)](state.model_copy(deep=True), record, api)
