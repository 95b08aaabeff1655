# shellcheck shell=bash
absent {/usr/bin,/usr/share,/var/lib}/"$PACKAGE" "/var/local/$PACKAGE-repository" "/etc/apt/sources.list.d/$PACKAGE.list"
for name in "$PACKAGE"{,-tables}; do
  ! dpkg-query --status "$name" &>/dev/null || echo "it has a package called $name"
done
[[ ! $(dpkg --audit) && ! $(compgen -G '/var/lib/dpkg/updates/[0-9]*') ]] || echo 'dpkg already has unfinished work'
! findmnt --options +noexec --target /var/tmp >/dev/null || echo '/var/tmp is mounted noexec'
