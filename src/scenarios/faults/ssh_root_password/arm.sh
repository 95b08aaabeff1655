# shellcheck shell=bash
put drop-in.conf "/etc/ssh/sshd_config.d/$DROP_IN.conf"
restart_sshd
