# shellcheck shell=bash
sshd -t
systemctl reload ssh
