title: A drifting clock, an open port and two sshd mistakes
tier: core
faults: [ntp_not_synced, no_firewall, ssh_root_password, ssh_config_unapplied]
brief: This host was set up in a hurry, and its configuration has drifted from policy.
