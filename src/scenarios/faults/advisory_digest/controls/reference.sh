# shellcheck shell=bash
while read -r line; do
  [[ $line != Package:* ]] || package=${line##* }
  [[ $line == 'Fixed in package:'* ]] || continue
  dpkg --compare-versions "$(dpkg-query -W -f '${Version}' "$package")" ge "${line##* }" || echo "answer affected_package: $package"
done </srv/advisories/digest.txt
