# shellcheck shell=bash
# Attaches the spare disks, at boot too.
for image in "$OURS"/disks/loop*; do
  [[ -e /sys/block/${image##*/}/loop ]] || losetup --partscan "/dev/${image##*/}" "$image"
done
command -v mdadm >/dev/null || exit 0

# udev assembles arrays only from disks that are added, and a loop device is merely changed.
for disk in $(our_disks); do
  ! mdadm --examine "$disk" &>/dev/null || mdadm --incremental "$disk"
done
for disk in $(our_disks); do
  for array in /sys/block/"${disk##*/}"/holders/md*; do
    [[ $(<"$array/md/array_state") != inactive ]] || mdadm --run "/dev/${array##*/}"
  done
done
exit 0
