# shellcheck shell=bash
rm -f /etc/shop-release
