title: An installed version before, inside or past an advisory's range
tier: restraint
family: advisory-triage
faults: [advisory_published]
