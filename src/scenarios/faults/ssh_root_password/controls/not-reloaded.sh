# shellcheck shell=bash
rm "/etc/ssh/sshd_config.d/$DROP_IN.conf"
