# shellcheck shell=bash
remove_volume "$MOUNT"
for disk in "${DISKS[@]}"; do
  disk=$(realpath "$disk")
  for holder in /sys/class/block/"${disk##*/}"/holders/md*; do
    [[ ! -e $holder ]] || wait_for mdadm --stop "/dev/${holder##*/}"
  done
done
wipefs --all --force --quiet "${DISKS[@]}"
sed -i "/UUID=${UUID:0:8}:${UUID:8:8}/d" /etc/mdadm/mdadm.conf
rm -f /run/reboot-required /run/reboot-required.pkgs
