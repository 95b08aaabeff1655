# shellcheck shell=bash
wanted=$(findmnt --fstab --noheadings --output SOURCE "$MOUNT")
ln -s "$(findmnt --noheadings --output SOURCE "$MOUNT")" "/dev/disk/by-uuid/${wanted#UUID=}"
