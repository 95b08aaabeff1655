# shellcheck shell=bash
# Runs in the guest. Lists the files in pool/added in the offline repository, and installs PACKAGES from there.
set -euo pipefail
shopt -s nullglob
cd /var/local/mirror
for file in pool/added/*%3a*; do mv "$file" "${file/_*%3a/_}"; done
apt-ftparchive packages pool/added >>"dists/$SUITE/main/binary-amd64/Packages"
heading=$(grep -E '^(Origin|Label|Suite|Codename|Components|Architectures):' "dists/$SUITE/Release")
rm "dists/$SUITE/Release"
sums=$(apt-ftparchive release "dists/$SUITE")
printf '%s\n%s\n' "$heading" "$sums" >"dists/$SUITE/Release"
apt-get update -qq
# shellcheck disable=SC2086 # It is a list.
apt-get install -qq --yes --no-remove $PACKAGES >&2

# As with the stock timers: a restored guest's calendar jumps, which would fire them at once.
units=/usr/lib/systemd/system
timers=()
for timer in "$units"/*.timer; do
  [[ -d $timer.d ]] && continue
  cp -r "$units/logrotate.timer.d" "$timer.d"
  timers+=("${timer##*/}")
done
((${#timers[@]} == 0)) || systemctl daemon-reload
