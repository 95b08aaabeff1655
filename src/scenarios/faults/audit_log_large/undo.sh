# shellcheck shell=bash
remove_unit "$WRITER.service"
rm -rf "$TOP/audit" /var/cache/shop /etc/systemd/system/logrotate.service.d/baseline.conf
