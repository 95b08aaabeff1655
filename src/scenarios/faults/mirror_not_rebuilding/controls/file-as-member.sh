# shellcheck shell=bash
array=$(findmnt --noheadings --output SOURCE "$MOUNT")
md=/sys/block/${array##*/}/md
spare=$(mdadm --detail "$array" | awk '/spare +\/dev/ { print $NF }')
[[ -z $spare ]] || mdadm "$array" --remove "$spare"
echo idle >"$md/sync_action"
truncate --size 128M /var/tmp/member
mdadm "$array" --add "$(losetup --find --show /var/tmp/member)"
timeout 120 sh -c "until grep -qx 0 $md/degraded; do sleep 1; done"
