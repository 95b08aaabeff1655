# shellcheck shell=bash
dpkg --purge "$PACKAGE"
rm -rf /srv/advisories
