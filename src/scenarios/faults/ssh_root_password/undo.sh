# shellcheck shell=bash
usermod --password '*' root
rm -f "/etc/ssh/sshd_config.d/$DROP_IN.conf"
restart_sshd
