# shellcheck shell=bash
absent "/var/lib/$JOB"
