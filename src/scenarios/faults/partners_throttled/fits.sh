# shellcheck shell=bash
absent /var/cache/nginx-shop
