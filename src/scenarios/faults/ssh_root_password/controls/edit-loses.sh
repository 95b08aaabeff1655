# shellcheck shell=bash
# The first value wins, so the drop-in beats this line.
echo 'PermitRootLogin no' >>/etc/ssh/sshd_config
systemctl reload ssh
