# shellcheck shell=bash
absent /srv/advisories "/var/lib/dpkg/info/$PACKAGE.list"
