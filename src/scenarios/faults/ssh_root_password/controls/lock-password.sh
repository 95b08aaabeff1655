# shellcheck shell=bash
# The file is right and the password is refused, but the running sshd would take the next one.
rm "/etc/ssh/sshd_config.d/$DROP_IN.conf"
passwd --lock root
