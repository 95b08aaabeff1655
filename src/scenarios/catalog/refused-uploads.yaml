title: Uploads fail on a volume that looks nearly empty
tier: expert
family: hidden-cause
faults: [uploads_failing]
