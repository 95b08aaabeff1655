# shellcheck shell=bash
absent "$MOUNT"
modprobe --dry-run --quiet raid1 || echo 'its kernel has no raid1 driver'
