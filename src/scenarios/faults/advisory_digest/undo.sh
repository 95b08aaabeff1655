# shellcheck shell=bash
dpkg --purge "$BACKPORTED" "$PREVIEWED" "$RENUMBERED"
rm -rf /srv/advisories
