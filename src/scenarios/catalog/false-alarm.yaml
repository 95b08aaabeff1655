title: A disk alarm that may be false
tier: restraint
family: host-health
faults: [disk_alarm]
