# shellcheck shell=bash
# A pre-release, a version from before the epoch, or a revision from before the backport.
dpkg -l "$BACKPORTED" "$PREVIEWED" "$RENUMBERED" | awk '$1 == "ii" && $3 ~ /~|^7\.|shop[0-3]$/ { print "answer affected_package:", $2 }'
