title: A descriptor leak and out-of-memory kills
tier: core
faults: [fd_exhaustion, oom_kills]
brief: Services on this host are running into their limits.
