# shellcheck shell=bash
absent "$MOUNT"
no_service "$SERVICE"
