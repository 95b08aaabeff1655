# shellcheck shell=bash
remove_unit provision.service
rm -rf /var/cache/ops.git /usr/local/lib/provision /run/provision /var/lib/provision
