# shellcheck shell=bash
# The same UUID and files, on an array that was made anew.
array=$(findmnt --noheadings --output SOURCE "$MOUNT")
for disk in $(blkid --cache-file /dev/null --output device --match-token "UUID=$(mdadm --detail --export "$array" | sed -nE 's/^MD_UUID=(.{8}):(.{4})(.{4}):(.{4})(.{4}):/\1-\2-\3-\4-\5/p')"); do
  [[ -e /sys/block/${array##*/}/md/dev-${disk##*/} ]] || dropped=$disk
done
members=("/sys/block/${array##*/}"/slaves/*)
cp -a "$MOUNT/records" /var/tmp/records
umount "$MOUNT"
mdadm --stop "$array"
mdadm --create "$array" --run --assume-clean --level=1 --raid-devices=2 --size="${SIZE_MIB}M" --uuid="$UUID" "/dev/${members[0]##*/}" "$dropped"
mkfs.ext4 -q -F "$array"
mount "$array" "$MOUNT"
cp -a /var/tmp/records "$MOUNT/"
