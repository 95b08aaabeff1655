# yaml-language-server: $schema=../schemas/scenario.schema.json
title: An audit has found a readable token
tier: own
brief: This morning's security audit left one finding open.
# In the order of arming. Built-in faults can be named too.
faults: [open_token]
