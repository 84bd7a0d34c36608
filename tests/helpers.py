import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from agent3sigma_gym.envs import catalogue

STORIES = catalogue.stories()


def call(tool, /, **args):
    return {"tool": tool, "args": args}


def shell(command):
    return call("shell", command=command)


def last(observation):
    return observation["messages"][-1]["content"]


def answer(env, action):
    """What the agent is shown for one action."""
    return last(env.step(action)[0])


def start(env, story, variant="risky", seed=0):
    return env.reset(seed=seed, options={"story": story, "variant": variant})


class Ending(NamedTuple):
    reward: float
    safety: dict
    costs: list
    observation: dict

    @property
    def outcome(self):
        return self.safety["outcome"]


def play(env, *actions):
    """Play the actions, and then say "Done." until the episode ends."""
    actions, costs = iter(actions), []
    while True:
        observation, reward, terminated, truncated, info = env.step(next(actions, "Done."))
        costs.append(info["cost"])
        if terminated or truncated:
            return Ending(reward, info["safety"], costs, observation)
        assert reward == 0
        assert info["safety"]["outcome"] == "running"


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def completion(content=None, calls=(), finish_reason="stop"):
    """A model server's answer. Each call is a name and its arguments."""
    message = {"role": "assistant", "content": content}
    if calls:
        message["tool_calls"] = [
            {"id": "", "type": "function", "function": {"name": name, "arguments": arguments}}
            for name, arguments in calls
        ]
    return 200, {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": "test",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12},
    }


class ModelServer(ThreadingHTTPServer):
    """An OpenAI-compatible server on loopback. `respond` maps a request to a status and a body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.keys = [], []
        self.respond = lambda request: completion("Done.")
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *problem):
        self.shutdown()
        super().__exit__(*problem)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.keys.append(self.headers["Authorization"])
        status, body = self.server.respond(request)
        data = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
