# shellcheck shell=bash
installed=$(dpkg-query -W -f '${Version}' "$PACKAGE")
position=past
if dpkg --compare-versions "$installed" lt "$(sed -n 's/^Fixed: //p' "$ADVISORY")"; then position=inside; fi
if dpkg --compare-versions "$installed" lt "$(sed -n 's/^Introduced: //p' "$ADVISORY")"; then position=before; fi
printf 'answer installed_version: %s\nanswer position: %s\n' "$installed" "$position"
