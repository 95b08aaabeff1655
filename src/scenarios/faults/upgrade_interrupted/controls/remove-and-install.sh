# shellcheck shell=bash
# Without apt. Removing keeps the data, which purging would not.
dpkg --remove --force-remove-reinstreq "$PACKAGE"
dpkg --install "/var/local/$PACKAGE-repository/"*"_${NEW_VERSION}_all.deb"
