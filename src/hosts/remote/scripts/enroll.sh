# shellcheck shell=bash
# Installs PACKAGES, the spare disks and the guard. The mark comes last, after the baseline.
set -eo pipefail
if [[ $PACKAGES ]]; then
  apt-get update -qq || true
  # shellcheck disable=SC2086 # It is a list.
  apt-get install -qq --yes --no-install-recommends --no-remove -o DPkg::Lock::Timeout=300 $PACKAGES >&2
  # Some, as ufw, enable a unit and leave it stopped. The next boot would start it, and that would count as a change.
  # shellcheck disable=SC2086
  for unit in $(dpkg --listfiles $PACKAGES | grep -oP '/systemd/system/\K[^/@]+\.(service|timer)$'); do
    [[ $(systemctl is-enabled "$unit") != enabled ]] || systemctl start "$unit" || true
  done
fi
# shellcheck disable=SC2086 # It is a list.
[[ ! $STOPPED_UNITS ]] || systemctl disable --quiet --now $STOPPED_UNITS
install -d -m 700 "$OURS" "$OURS/disks" /usr/lib/boxscore

images=("$OURS"/disks/loop*)
for ((number = 40, count = ${#images[@]}; count < DISK_COUNT; number++)); do
  [[ -e /sys/block/loop$number || -e $OURS/disks/loop$number ]] && continue
  truncate --size "${DISK_MIB}M" "$OURS/disks/loop$number"
  count=$((count + 1))
done

# Not under /etc or /usr/local: what loads firewall rules from there is taken for an operator's saved firewall.
printf '%s' "$DISKS_SCRIPT" >/usr/lib/boxscore/disks
printf '%s' "$GUARD_SCRIPT" >/usr/lib/boxscore/guard
printf '%s' "$DISKS_UNIT" >/usr/lib/systemd/system/boxscore-disks.service
printf '%s' "$GUARD_UNIT" >/usr/lib/systemd/system/boxscore-guard.service
systemctl enable --quiet boxscore-disks.service boxscore-guard.service
systemctl restart boxscore-disks.service boxscore-guard.service
