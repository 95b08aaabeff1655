# shellcheck shell=bash
absent "/var/spool/$JOB"
