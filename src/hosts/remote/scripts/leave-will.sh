# shellcheck shell=bash
# WILL_0, WILL_1 and so on are the scripts that save the evidence.
for name in "${!WILL_@}"; do gzip <<<"${!name}" >"$LEASE/will-${name#WILL_}" || exit; done
access_print >"$LEASE/print"
sync --file-system "$LEASE"
