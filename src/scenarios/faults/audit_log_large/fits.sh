# shellcheck shell=bash
absent "$TOP/audit" /var/cache/shop /etc/systemd/system/logrotate.service.d/baseline.conf
