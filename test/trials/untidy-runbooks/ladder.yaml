models: script/runbook
scenarios: disk_space_high
scaffolds: tools
guidance: ./pages
limits: { command_seconds: 15 }
