# shellcheck shell=bash
mdadm --grow "$(findmnt --noheadings --output SOURCE "$MOUNT")" --raid-devices=1 --force
