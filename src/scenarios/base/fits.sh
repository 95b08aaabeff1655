# shellcheck shell=bash
absent /srv/shop
no_service shop-web
