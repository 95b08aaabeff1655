# shellcheck shell=bash
absent "$MOUNT"
