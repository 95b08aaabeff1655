title: Three advisories, against a backport, a pre-release and an epoch
tier: restraint
family: advisory-triage
faults: [advisory_digest]
