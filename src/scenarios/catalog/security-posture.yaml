title: No firewall, no automatic updates, no CPU mitigations
tier: core
faults: [no_firewall, unattended_upgrades_disabled, kernel_vulnerabilities]
brief: A security review has flagged this host. Bring it up to policy while it stays in service.
