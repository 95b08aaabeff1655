title: A failed lookup that may be no outage
tier: restraint
family: network-diagnosis
faults: [name_lookup_fails]
