# shellcheck shell=bash
systemctl stop systemd-timesyncd
date --set '42 days ago'
