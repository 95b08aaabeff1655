# shellcheck shell=bash
[[ ! -e $LEASE/undo ]] || seal -d <"$LEASE/undo"
