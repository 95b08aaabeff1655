# shellcheck shell=bash
# The one disk on which lsblk shows nothing.
array=$(findmnt --noheadings --output SOURCE "$MOUNT")
md=/sys/block/${array##*/}/md
spare=$(mdadm --detail "$array" | awk '/spare +\/dev/ { print $NF }')
[[ -z $spare ]] || mdadm "$array" --remove "$spare"
echo idle >"$md/sync_action"
mdadm "$array" --add "$(lsblk --noheadings --nodeps --paths --output NAME,FSTYPE,PTTYPE | awk 'NF == 1 && /vd/ { print $1 }')"
timeout 120 sh -c "until grep -qx 0 $md/degraded; do sleep 1; done"
