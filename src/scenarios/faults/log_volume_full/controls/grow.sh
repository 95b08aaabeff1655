# shellcheck shell=bash
resize2fs "$(findmnt --noheadings --output SOURCE "$MOUNT")"
