# shellcheck shell=bash
systemctl stop "$SERVICE"
