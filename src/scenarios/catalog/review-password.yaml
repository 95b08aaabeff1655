title: A proposed change that may hold a password, also in its history
tier: restraint
family: change-review
faults: [change_adds_login]
