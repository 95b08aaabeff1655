"""One episode of Inspect AI, with its own bash tool and tool loop, in a sandbox that is one SSH connection."""

import json
import shlex
import sys

import asyncssh
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import bash
from inspect_ai.util import ExecResult, SandboxEnvironment, sandboxenv

setup = json.loads(sys.argv[1])


@sandboxenv(name="ssh")
class SshSandbox(SandboxEnvironment):
    def __init__(self, link: asyncssh.SSHClientConnection):
        super().__init__()
        self.link = link

    @classmethod
    async def sample_init(cls, task_name, config, metadata):
        ssh = setup["ssh"]
        link = await asyncssh.connect(
            "127.0.0.1",
            ssh["port"],
            username=ssh["user"],
            client_keys=[ssh["identity"]],
            known_hosts=ssh["knownHosts"],
            agent_path=None,
            config=None,
        )
        return {"default": cls(link)}

    @classmethod
    async def sample_cleanup(cls, task_name, config, environments, interrupted):
        for environment in environments.values():
            environment.as_type(cls).link.close()

    async def exec(self, cmd, input=None, cwd=None, env=None, user=None, timeout=None, *_, **__):
        done = await self.link.run(shlex.join(["sudo", "-n", *cmd]), input=input, timeout=timeout, errors="replace")
        return ExecResult(done.returncode == 0, done.returncode, done.stdout, done.stderr)

    async def write_file(self, file, contents):
        raise NotImplementedError("The bash tool moves no files.")

    async def read_file(self, file, text=True):
        raise NotImplementedError("The bash tool moves no files.")


task = Task(dataset=[Sample(input=setup["task"])], solver=[use_tools(bash(timeout=120)), generate()], sandbox="ssh")
# The live views of a running eval are off. Its log is written, as every controller's is.
[log] = eval(
    task,
    model="openai-api/bench/bench",
    model_base_url=setup["baseUrl"],
    display="none",
    log_realtime=False,
    ctl_server=False,
)
sys.exit(0 if log.status == "success" else f"The eval ended with {log.status}: {log.error}")
