# shellcheck shell=bash
disk=${DISKS[0]}
batch=incoming/batch-00$DAMAGED.csv
make_volume "$disk" "$SIZE_MIB" "$MOUNT"
write_records "$MOUNT/records" receipt 12
write_records "$MOUNT/incoming" batch 5
: >"$MOUNT/last-pass"
umount "$MOUNT"
# A folder's entry is left pointing at a deleted inode.
debugfs -w -f - "$disk" >/dev/null <<END
set_super_value errors 2
set_inode_field $batch links_count 0
set_inode_field $batch dtime now
END
mount "$disk" "$MOUNT"
# The kernel finds the damage itself, so its log and the superblock tell the true story.
[[ ! -e $MOUNT/$batch ]]
# Newer kernels refuse writes after an error but go on listing the mount as rw.
if findmnt --options rw --mountpoint "$MOUNT" >/dev/null; then
  umount "$MOUNT"
  mount -o ro "$disk" "$MOUNT"
fi
put filer "/usr/local/bin/$SERVICE" 755
put filer.service "/etc/systemd/system/$SERVICE.service"
start_for_good "$SERVICE.service"
