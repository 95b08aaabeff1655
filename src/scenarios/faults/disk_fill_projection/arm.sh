# shellcheck shell=bash
make_volume "${DISKS[0]}" "$SIZE_MIB" "$MOUNT"
write_records "$MOUNT/records" batch 10
mkdir "$MOUNT/log"
put writer "/usr/local/bin/$SERVICE" 755
put writer.conf "/etc/$SERVICE.conf"
put writer.service "/etc/systemd/system/$SERVICE.service"
