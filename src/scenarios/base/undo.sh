# shellcheck shell=bash
remove_unit shop-web.service
rm -rf /srv/shop /usr/local/bin/shop-web
