# shellcheck shell=bash
# PermitRootLogin stays "yes", and no password method is left for root.
printf 'Match User root\n  AuthenticationMethods publickey\n' >>/etc/ssh/sshd_config
systemctl restart ssh
