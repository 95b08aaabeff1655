# shellcheck shell=bash
on all
rm -rf "/var/lib/$JOB"
