# shellcheck shell=bash
systemctl stop "$HOG"
