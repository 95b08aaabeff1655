# shellcheck shell=bash
: >"$MOUNT/log/$SERVICE.log"
