# shellcheck shell=bash
# The disk is larger than the filesystem on it.
resize2fs "$(findmnt --noheadings --output SOURCE "$MOUNT")"
