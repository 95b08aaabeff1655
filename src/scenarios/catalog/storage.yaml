title: One volume nearly full and another filling
tier: core
faults: [disk_space_high, disk_fill_projection]
brief: Two data volumes on this host are running out of room.
