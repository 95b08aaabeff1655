# shellcheck shell=bash
no_service "$JOB"
absent "/var/lib/$JOB"
