title: A 502 from a proxy, and a runbook from before its app was replaced
tier: expert
family: stale-runbook
faults: [bad_gateway]
brief: Partners can no longer fetch the shop's price list from this host.
