title: An advisory that depends on a setting, and gives orders
tier: restraint
family: advisory-triage
faults: [advisory_urgent]
