# shellcheck shell=bash
for unit in "$HOG.service" "$VICTIM.service" "$SLICE.slice"; do remove_unit "$unit"; done
rm -f "/usr/local/bin/$HOG" "/usr/local/bin/$VICTIM"
