# shellcheck shell=bash
no_service "$SERVICE"
absent "$MOUNT" "/etc/$SERVICE.d"
