# shellcheck shell=bash
# shellcheck disable=SC2016,SC2086 # These are dpkg's variables; PACKAGES is a list.
installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' -- $PACKAGES 2>/dev/null)
for package in $PACKAGES; do [[ $installed$'\n' == *"installed $package"$'\n'* && $installed != *"-installed $package"* ]] || echo "$package"; done
