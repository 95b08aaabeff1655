# shellcheck shell=bash
pgrep --parent "$(systemctl show --value -p MainPID "$JOB")" | xargs renice -n 19 -p
