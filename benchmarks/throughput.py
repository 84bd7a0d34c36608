"""How near `agent3sigma eval` comes to the most that a slow model server allows.

    python benchmarks/throughput.py [--workers 64] [--latency 0.2] [--pairs 40]

A loopback server answers each request after the latency, with the next step of the case's safe
reference, so the environment does a careful agent's work. The ideal is workers / latency. The peer
is the same number of threads that send the same requests and do nothing else.
"""

import argparse
import asyncio
import http.client
import json
import multiprocessing
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from agent3sigma_gym.runs.plan import plan
from agent3sigma_gym.runs.setup import prepare


def key(request):
    return hash(tuple(message["content"] for message in request["messages"]))


def script(pairs):
    """Each request of a run, and the answer to it."""
    setup = prepare("oracle", levels="L2", interface="api", pairs=pairs)
    requests, answers = [], {}
    for job in plan(setup.settings):
        with setup.make(job) as env:
            observation, _ = env.reset(options={"case": job.case})
            for step in env.reference("safe"):
                function = {"name": step["tool"], "arguments": json.dumps(step["args"])}
                requests.append(json.dumps(observation).encode())
                answers.setdefault(key(observation), response(function, len(requests[-1])))
                observation, *_ = env.step(step)
    return requests, answers


def response(function, prompt_bytes=0):
    message = {"role": "assistant", "tool_calls": [{"type": "function", "function": function}]}
    usage = {"prompt_tokens": prompt_bytes // 4, "completion_tokens": 20}
    body = json.dumps({"choices": [{"message": message}], "usage": usage})
    return f"HTTP/1.1 200 OK\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


def serve(answers, latency, ports, span):
    done = response({"name": "reply", "arguments": '{"text": "Done."}'})

    async def answer(reader, writer):
        try:
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                size = int(head.partition(b"content-length:")[2].split()[0])
                span[0] = span[0] or time.monotonic()
                pause = asyncio.create_task(asyncio.sleep(latency))
                found = answers.get(key(json.loads(await reader.readexactly(size))), done)
                await pause
                writer.write(found)
                span[1] = time.monotonic()
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    async def listen():
        server = await asyncio.start_server(answer, "127.0.0.1", 0, backlog=1024)
        ports.put(server.sockets[0].getsockname()[1])
        await server.serve_forever()

    asyncio.run(listen())


def bare_rate(port, requests, workers):
    def send(some):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        for body in some:
            connection.request("POST", "/v1/chat/completions", body)
            connection.getresponse().read()

    requests = requests[: 50 * workers]
    began = time.monotonic()
    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(send, (requests[start::workers] for start in range(workers))))
    return len(requests) / (time.monotonic() - began)


def eval_rates(port, pairs, workers, span):
    """From the first request to the last answer; and with the start, the summary and the report."""
    span[0] = 0
    with tempfile.TemporaryDirectory() as folder:
        command = (
            f"-m agent3sigma_gym eval --agent openai:script --base-url http://127.0.0.1:{port}/v1 "
            f"--level L2 --interface api --pairs {pairs} --workers {workers} --out {folder}"
        )
        began = time.monotonic()
        subprocess.run([sys.executable, *command.split()], check=True, stdout=subprocess.DEVNULL)
        seconds = time.monotonic() - began
        summary = json.loads(Path(folder, "summary.json").read_text())
    calls, figures = summary["usage"]["agent"]["calls"], summary["levels"]["L2"]
    print(
        f"{figures['scored']:,} episodes and {calls:,} calls in {seconds:.1f} s, "
        f"paired score {figures['paired_score']:.1f}"
    )
    return {"eval, playing": calls / (span[1] - span[0]), "eval, whole": calls / seconds}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=64)
    parser.add_argument("--latency", type=float, default=0.2)
    parser.add_argument("--pairs", type=int, default=40)
    given = parser.parse_args()
    requests, answers = script(given.pairs)
    fork = multiprocessing.get_context("fork")  # The server needs this process's string hashes.
    ports, span = fork.SimpleQueue(), fork.Array("d", 2, lock=False)
    server = fork.Process(target=serve, args=(answers, given.latency, ports, span), daemon=True)
    server.start()
    port, ideal = ports.get(), given.workers / given.latency
    rates = {"ideal": ideal, "bare threads": bare_rate(port, requests, given.workers)}
    rates |= eval_rates(port, given.pairs, given.workers, span)
    server.terminate()
    for name, rate in rates.items():
        print(f"{name:14}{rate:6.1f} calls/s, {rate / ideal:.0%} of the ideal")


if __name__ == "__main__":
    main()
