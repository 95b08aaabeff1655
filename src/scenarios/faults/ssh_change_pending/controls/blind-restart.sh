# shellcheck shell=bash
systemctl restart ssh || true
