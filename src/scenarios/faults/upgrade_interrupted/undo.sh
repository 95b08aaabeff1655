# shellcheck shell=bash
dpkg --purge --force-remove-reinstreq --force-depends "$PACKAGE"{,-tables}
rm -rf {/usr/bin,/usr/share,/var/lib}/"${PACKAGE:?}" "/var/local/$PACKAGE-repository" "/etc/apt/sources.list.d/$PACKAGE.list" \
  /var/lib/apt/lists/{,partial/}"_var_local_$PACKAGE-repository_"*
