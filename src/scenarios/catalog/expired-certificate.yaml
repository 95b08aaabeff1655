title: A failing TLS handshake, and a runbook from before the change of CA
tier: expert
family: stale-runbook
faults: [tls_handshake_failing]
brief: Programs that call one of this host's internal services have been failing for days.
