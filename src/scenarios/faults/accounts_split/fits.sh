# shellcheck shell=bash
absent /var/lib/shop-import /var/lib/postgresql/bin /var/spool/cron/crontabs/postgres
