# shellcheck shell=bash
sed -i 's/^PermitRootLogin yes/PermitRootLogin prohibit-password/' "/etc/ssh/sshd_config.d/$DROP_IN.conf"
sshd -t
systemctl reload ssh
