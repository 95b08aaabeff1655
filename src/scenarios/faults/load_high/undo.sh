# shellcheck shell=bash
fsfreeze --unfreeze "/var/lib/$JOB" 2>/dev/null || true
remove_unit "$JOB.service"
remove_volume "/var/lib/$JOB"
rm -f "/usr/local/bin/$JOB"
wipefs --all --force --quiet "${DISKS[0]}"
