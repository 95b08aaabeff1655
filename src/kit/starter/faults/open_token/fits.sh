# shellcheck shell=bash
# Prints why a host of your own cannot take this fault. Here: undo.sh would remove a folder that is yours.
absent "/etc/$SERVICE"
