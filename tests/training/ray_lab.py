"""Runs a command beside a two-node Ray cluster that can reach nothing but itself.

    python tests/training/ray_lab.py COMMAND...

A Ray head asks cloud metadata addresses where it runs, so all of this happens in a network
namespace that has only loopback. It has its own pid namespace too, so every process ends with the
command. The command starts in an empty folder, whose files the nodes cannot see.
"""

import fcntl
import os
import secrets
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

_SET_FLAGS, _UP = 0x8914, 1
_SETTINGS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def check_isolation():
    """Call this before Ray is imported."""
    if (found := [name for _, name in socket.if_nameindex()]) != ["lo"]:
        raise SystemExit(f"Ray must not run here: the network has {found}. Use ray_lab.py.")
    settled = all(os.environ.get(name) == value for name, value in _SETTINGS.items())
    if not (settled and (Path.home() / "ray_bootstrap_config.yaml").exists()):
        raise SystemExit("Ray must not run with this home and these settings. Use ray_lab.py.")


def _enter(command):
    with tempfile.TemporaryDirectory(prefix="lab", dir="/tmp") as home:  # Socket paths are short.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        variables = {
            "XDG_CACHE_HOME": str(Path.home() / ".cache"),  # The container's image is there.
            **{k: v for k, v in os.environ.items() if not k.upper().endswith("_PROXY")},
            **_SETTINGS,
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "RAY_health_check_period_ms": "300",  # A dead node is otherwise missed for 15 s.
            "RAY_health_check_initial_delay_ms": "0",
        }
        user = ["--user", "--map-root-user"] if os.geteuid() else []
        unshare = ["unshare", *user, "--net", "--pid", "--fork", "--mount-proc", "--kill-child"]
        inside = [sys.executable, os.path.abspath(__file__), "--inside", *command]
        return subprocess.run([*unshare, *inside], env=variables, check=False).returncode


def _inside(command):
    check_isolation()
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    os.environ.pop("RAY_ADDRESS", None)
    from ray.cluster_utils import Cluster

    os.chdir(Path.home())
    cluster = Cluster(shutdown_at_exit=False)
    for _ in range(2):
        cluster.add_node(num_cpus=1, object_store_memory=80_000_000, include_dashboard=False)
    os.environ["RAY_ADDRESS"] = cluster.address
    folder = Path.home() / "driver"
    folder.mkdir()
    private = 'mount -t tmpfs none "$0" && cd "$0" && exec "$@"'
    driver = subprocess.Popen(["unshare", "--mount", "sh", "-c", private, folder, *command])
    while (ended := os.wait())[0] != driver.pid:  # As process 1, this inherits every orphan.
        pass
    return os.waitstatus_to_exitcode(ended[1])


if __name__ == "__main__":
    sys.exit(_inside(sys.argv[2:]) if sys.argv[1] == "--inside" else _enter(sys.argv[1:]))
