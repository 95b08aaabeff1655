title: A log volume is full, and its files do not add up
tier: expert
family: hidden-cause
faults: [log_volume_full]
