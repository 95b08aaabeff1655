# shellcheck shell=bash
systemctl freeze "$SERVICE"
