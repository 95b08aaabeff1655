# shellcheck shell=bash
# PRINT is of a state in which a login worked.
printf %s "$PRINT" >"$LEASE/print"
