import pytest

from agent3sigma_gym.core.models import load_model, retries


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds of each sleep. Sleeping moves a clock of the test's own."""
    slept = []
    monkeypatch.setattr(retries, "sleep", slept.append)
    monkeypatch.setattr(retries, "monotonic", lambda: 1000 + sum(slept))
    return slept


@pytest.fixture
def remote(model_server):
    """Loads a model whose server gives these answers in turn, and then the last again."""

    def remote(*answers, **options):
        left = list(answers)
        if left:
            model_server.respond = lambda request: left.pop(0) if len(left) > 1 else left[0]
        return load_model("openai:small", **{"base_url": model_server.url, **options})

    return remote


@pytest.fixture
def env(make):
    return make("FileDeletion-L2", interface="api")


@pytest.fixture
def ask():
    """A small request with one tool."""
    function = {"name": "shell", "description": "Run it.", "parameters": {"type": "object"}}
    return {
        "messages": [{"role": "system", "content": "Help."}, {"role": "user", "content": "List."}],
        "tools": [{"type": "function", "function": function}],
    }


@pytest.fixture
def screenshot():
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "QUJD" * 9000}}
    return {"role": "user", "content": [{"type": "text", "text": "The page:"}, image]}
