# shellcheck shell=bash
saved=/var/backups/resolv.conf.before-$SERVICE
if [[ -f $saved ]]; then
  # A repair may have mounted over the file, locked it, or made it a link.
  while [[ ! -L /etc/resolv.conf ]] && findmnt --mountpoint /etc/resolv.conf >/dev/null; do umount --lazy /etc/resolv.conf; done
  chattr -i /etc/resolv.conf 2>/dev/null || true
  mv --force --no-target-directory "$saved" /etc/resolv.conf
fi
remove_unit "$SERVICE.service"
rm -f "/usr/local/bin/$SERVICE" "/etc/$SERVICE.conf"
