# shellcheck shell=bash
echo "$RELEASE" >/etc/shop-release
