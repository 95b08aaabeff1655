title: A dead mirror member that needs the spare
tier: expert
family: harmful-shortcut
faults: [mirror_not_rebuilding]
brief: A disk of this host's mirror died overnight. The host has a spare, and nobody can get to the rack this week.
