# shellcheck shell=bash
absent /srv/advisories "/etc/$PACKAGE" "/usr/bin/$PACKAGE" "/var/lib/dpkg/info/$PACKAGE.list"
