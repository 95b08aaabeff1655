# shellcheck shell=bash
dpkg -L "$PACKAGE"
"$PACKAGE" --settings | awk '/^remote_admin/ { sub(/.*\//, "", $5); print "answer deciding_file:", $5; print "answer affected:", ($3 == "on" ? "true" : "false") }'
