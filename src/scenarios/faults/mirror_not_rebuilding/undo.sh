# shellcheck shell=bash
remove_volume "$MOUNT"
for disk in "${DISKS[@]}"; do
  disk=$(realpath "$disk")
  blockdev --setrw "$disk"
  for holder in /sys/class/block/"${disk##*/}"/{,"${disk##*/}"*/}holders/md*; do
    [[ ! -e $holder ]] || wait_for mdadm --stop "/dev/${holder##*/}"
  done
done
wipefs --all --force --quiet "${DISKS[@]}"
# wipefs knows neither the archive nor the mark.
for disk in "${DISKS[@]}"; do
  dd if=/dev/zero of="$disk" bs=4096 count=32 conv=notrunc status=none
  dd if=/dev/zero of="$disk" bs=4096 seek=60000 count=1 conv=notrunc,fsync status=none
done
sed -i -e "/UUID=${UUID:0:8}:${UUID:8:8}/d" -e "/scratch-$TAG/d" /etc/mdadm/mdadm.conf
rm -rf "$INVENTORY" "$REPORTS"
