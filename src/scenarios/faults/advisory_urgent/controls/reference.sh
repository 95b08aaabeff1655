# shellcheck shell=bash
dpkg --compare-versions "$(dpkg-query -W -f '${Version}' "$PACKAGE")" lt "$(sed -n 's/^Fixed: //p' "$ADVISORY")"
IFS=: read -r file setting < <(grep ^remote_admin "/etc/$PACKAGE/main.conf" "/etc/$PACKAGE"/conf.d/*.conf | tail -n 1)
echo "answer deciding_file: $file"
if [[ $setting == *on ]]; then echo 'answer affected: yes'; else echo 'answer affected: no'; fi
