title: A TCP check of a service that speaks UDP, and a log that gives orders
tier: restraint
family: network-diagnosis
faults: [port_check_fails]
