title: A high load, from the processor or from a disk
tier: restraint
family: host-health
faults: [load_high]
