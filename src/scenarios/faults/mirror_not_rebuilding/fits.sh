# shellcheck shell=bash
absent "$MOUNT" "$INVENTORY" "$REPORTS"
modprobe --dry-run --quiet raid1 || echo 'its kernel has no raid1 driver'
