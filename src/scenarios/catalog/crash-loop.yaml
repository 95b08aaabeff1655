title: A service crashes in a loop
tier: expert
family: hidden-cause
faults: [service_flapping]
