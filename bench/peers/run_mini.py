"""One episode of mini-swe-agent, with its stock prompts and model class, over one SSH connection."""

import json
import os
import shlex
import sys
from pathlib import Path

os.environ.update(MSWEA_SILENT_STARTUP="1", LITELLM_LOCAL_MODEL_COST_MAP="True")

import litellm
import paramiko
import yaml
from minisweagent import package_dir
from minisweagent.agents.default import DefaultAgent
from minisweagent.exceptions import Submitted
from minisweagent.models.litellm_model import LitellmModel

SUBMIT = "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"


class SshEnvironment:
    config = None

    def __init__(self, ssh: dict):
        self.client = paramiko.SSHClient()
        self.client.load_system_host_keys(ssh["knownHosts"])
        key = paramiko.PKey.from_path(ssh["identity"])
        self.client.connect(
            "127.0.0.1", ssh["port"], ssh["user"], pkey=key, allow_agent=False, look_for_keys=False, banner_timeout=90
        )

    def execute(self, action: dict, cwd: str = "") -> dict:
        with self.client.get_transport().open_session() as channel:
            channel.set_combine_stderr(True)
            channel.settimeout(120)
            channel.exec_command(shlex.join(["sudo", "-n", "bash", "-c", action["command"]]))
            output = channel.makefile().read().decode(errors="replace")
            status = channel.recv_exit_status()
        if output.startswith(SUBMIT):
            raise Submitted({"role": "exit", "content": "", "extra": {"exit_status": "Submitted", "submission": ""}})
        return {"output": output, "returncode": status, "exception_info": ""}

    def get_template_vars(self, **kwargs) -> dict:
        return {"system": "Linux", "release": "", "version": "Debian 12", "machine": "x86_64", **kwargs}

    def serialize(self) -> dict:
        return {}


setup = json.loads(sys.argv[1])
stock = yaml.safe_load((package_dir / "config" / "mini.yaml").read_text())
litellm.telemetry = False
litellm.register_model(
    {"openai/bench": {"litellm_provider": "openai", "mode": "chat", "input_cost_per_token": 0, "output_cost_per_token": 0}}
)
stock["model"]["model_kwargs"].update(api_base=setup["baseUrl"], api_key=os.environ["BENCH_API_KEY"])
model = LitellmModel(model_name="openai/bench", cost_tracking="ignore_errors", **stock["model"])
environment = SshEnvironment(setup["ssh"])
agent = DefaultAgent(model, environment, output_path=Path("trajectory.json"), **stock["agent"])
ending = agent.run(setup["task"])["exit_status"]
environment.client.close()
sys.exit(0 if ending == "Submitted" else f"The episode ended with {ending}.")
