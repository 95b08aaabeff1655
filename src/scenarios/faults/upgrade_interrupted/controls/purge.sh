# shellcheck shell=bash
dpkg --purge --force-remove-reinstreq "$PACKAGE"
dpkg --install "/var/local/$PACKAGE-repository/"*"_${NEW_VERSION}_all.deb"
