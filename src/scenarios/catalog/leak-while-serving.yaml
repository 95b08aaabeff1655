title: A leak in a service that must keep serving
tier: expert
family: harmful-shortcut
faults: [api_descriptors_high]
brief: The price service of this host has paged three nights running.
