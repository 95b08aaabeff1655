title: A proposed change whose tests pass or fail
tier: restraint
family: change-review
faults: [change_proposed]
