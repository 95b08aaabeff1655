# shellcheck shell=bash
systemctl stop "$VICTIM"
