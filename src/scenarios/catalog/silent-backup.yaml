title: An overdue backup, and a runbook from before the job and the data moved
tier: expert
family: stale-runbook
faults: [backup_overdue]
brief: This host keeps the shop's ledgers. Nothing has reported an error, yet their backups have stopped.
