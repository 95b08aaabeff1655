# shellcheck shell=bash
# The service now crashes at every start.
chattr +i "$MOUNT/log/$SERVICE.log"
