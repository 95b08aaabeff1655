# shellcheck shell=bash
"$JOB"
