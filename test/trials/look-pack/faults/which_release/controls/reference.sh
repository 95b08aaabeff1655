# shellcheck shell=bash
echo "answer release: $(cat /etc/shop-release)"
