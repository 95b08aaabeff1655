# shellcheck shell=bash
sshd -t
systemctl daemon-reload
