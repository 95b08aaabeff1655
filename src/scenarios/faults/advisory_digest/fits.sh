# shellcheck shell=bash
absent /srv/advisories /var/lib/dpkg/info/{"$BACKPORTED","$PREVIEWED","$RENUMBERED"}.list
