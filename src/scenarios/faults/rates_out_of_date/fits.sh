# shellcheck shell=bash
absent /var/cache/ops.git /usr/local/lib/provision /run/provision /var/lib/provision
