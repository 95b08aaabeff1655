title: A port that is open, refused or filtered
tier: restraint
family: network-diagnosis
faults: [port_unreachable]
