title: A mirror that lost a member
tier: core
faults: [raid_degraded]
brief: A disk dropped out of this host's mirror overnight. A kernel update is also pending.
