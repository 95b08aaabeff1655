# shellcheck shell=bash
echo '== mdstat'
cat /proc/mdstat || exit 1
echo '== disks'
for disk in $HOST_DISKS; do
  for node in /sys/class/block/*; do [[ /dev/${node##*/} -ef $disk ]] && echo "${node##*/}"; done
done
shopt -s nullglob
for md in /sys/block/md*/md; do
  name=${md#/sys/block/}
  name=${name%/md}
  echo "== $name"
  mdadm --detail "/dev/$name" | grep -E 'UUID|Creation Time'
  for attribute in degraded raid_disks level component_size; do
    [[ -e $md/$attribute ]] && echo "$attribute : $(<"$md/$attribute")"
  done
  for member in "$md"/dev-*; do echo "member ${member##*/dev-} : $(<"$member/state")"; done
  echo "mounted : $(findmnt --noheadings --first-only --output TARGET --source "/dev/$name")"
done
