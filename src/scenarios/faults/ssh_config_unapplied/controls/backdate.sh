# shellcheck shell=bash
touch /run/sshd.pid
