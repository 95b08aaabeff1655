# shellcheck shell=bash
systemctl restart "$SERVICE"
