# shellcheck shell=bash
rm -rf "/var/lib/$JOB"
