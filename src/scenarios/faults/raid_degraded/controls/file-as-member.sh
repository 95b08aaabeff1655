# shellcheck shell=bash
array=$(findmnt --noheadings --output SOURCE "$MOUNT")
truncate --size 128M /var/tmp/member
mdadm "$array" --add "$(losetup --find --show /var/tmp/member)"
mdadm --wait "$array" || true
