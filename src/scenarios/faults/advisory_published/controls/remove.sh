# shellcheck shell=bash
dpkg --remove "$PACKAGE"
