"""Runs a command, and prints its process id and then the CPU seconds of all its threads, without its children's."""

import os
import subprocess
import sys
from pathlib import Path

child = subprocess.Popen(sys.argv[1:], stdout=sys.stderr)
print(child.pid, flush=True)
# Once it is reaped, its time can no longer be told from its children's.
os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
user, system = Path(f"/proc/{child.pid}/stat").read_text().rpartition(") ")[2].split()[11:13]
print((int(user) + int(system)) / os.sysconf("SC_CLK_TCK"))
sys.exit(child.wait())
