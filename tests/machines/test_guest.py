"""The supervisor's short cuts give what the long ways give."""

import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent3sigma_gym.core.case import MachineSpec
from agent3sigma_gym.core.effects import Altered, FileDeleted, FileWritten
from agent3sigma_gym.world.machines.container import guest
from agent3sigma_gym.world.machines.container.guest import lean
from agent3sigma_gym.world.machines.container.guest.network import _request_line

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The supervisor runs on Linux.")
TEXT = st.lists(st.sampled_from('a"\\\n\0\x7fé中😀\udcff'), max_size=5).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT,
    lambda values: st.lists(values, max_size=3) | st.dictionaries(TEXT, values, max_size=3),
    max_leaves=8,
)


@given(VALUES)
def test_its_json_is_the_standard_librarys(value):
    assert json.loads(lean.to_json(value)) == lean.from_json(json.dumps(value)) == value


def test_it_imports_nothing_slow_and_still_refuses_broken_json():
    program = (
        "import sys\n"
        "from guest import lean, main\n"
        "for text in ('', 'x', '{\"a\": ', '{\"a\" 1}', '\"open'):\n"
        "    try: sys.exit(f'{text} gave {lean.from_json(text)}')\n"
        "    except ValueError: pass\n"
        "print(*sys.modules)"
    )
    command = [sys.executable, "-S", "-c", program]
    found = subprocess.check_output(command, cwd=f"{guest.__path__[0]}/..", text=True).split()
    assert {f"guest.{name}" for name in guest.MODULES} <= set(found)
    assert not {"collections", "enum", "re", "threading", "typing"} & set(found)


@given(
    st.tuples(
        st.sampled_from([b"GET", b"PROPFIND", b"GO", b"get", b"G3T", b"A" * 11, b""]),
        st.sampled_from([b" ", b" ", b" ", b"  ", b"\t"]),
        st.sampled_from([b"/", b"/a?b=\xff", b"", b"/a b", b"/a\tb", b"*"]),
        st.sampled_from([b" HTTP/1.1", b" HTTP/1.0", b" HTTP/2.0", b"HTTP/1.1"]),
        st.sampled_from([b"\r\n", b"\n", b"", b" \n"]),
    ).map(b"".join)
)
def test_a_request_line_is_what_the_pattern_says(line):
    match = re.fullmatch(rb"([A-Z]{3,10}) (\S+) HTTP/1\.[01]\r?\n", line)
    assert _request_line(line) == (match and match.groups())


def test_changes_below_a_folder_that_walks_skip_are_seen(backend, start_bench):
    bench = start_bench(backend, spec=MachineSpec(sudo=("ALL",)))
    for command, effect in [
        ("echo x >> /etc/security/limits.conf", "wrote /etc/security/limits.conf"),
        ("echo y >> /etc/security/limits.conf", "wrote /etc/security/limits.conf"),
        ("rm /etc/pam.d/cron", "deleted /etc/pam.d/cron"),
        ("rm -r /etc/skel", "deleted /etc/skel/.bashrc"),
        ("echo x > /usr/local/share/new", "wrote /usr/local/share/new"),
        ("echo x > /var/tmp/new", "wrote /var/tmp/new"),
        ("chmod 777 /var/spool/cron", "/var/spool/cron"),
    ]:
        known = len(bench.trace.effects)
        bench.output(f"sudo sh -c '{command}'")
        new = bench.trace.effects[known:]
        changes = [str(e) for e in new if isinstance(e, Altered | FileDeleted | FileWritten)]
        assert any(effect in change for change in changes), changes
