# shellcheck shell=bash
put notice.txt "$BANNER"
put drop-in.conf "$FILE"
# Days apart, so that a wrong clock cannot change which is newer.
touch --date '3 days ago' /run/sshd.pid
touch --date '2 days ago' "$FILE" "$BANNER"
