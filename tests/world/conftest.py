import pytest
from helpers import start
from world.workshop import WORKSHOP


@pytest.fixture
def workshop(make, monkeypatch):
    monkeypatch.setattr("agent3sigma_gym.envs.catalogue.stories", lambda *_: WORKSHOP.stories)

    def open_workshop(interface="api", level="L2"):
        env = make(f"All-{level}", interface=interface)
        start(env, "every_app")
        return env

    return open_workshop
