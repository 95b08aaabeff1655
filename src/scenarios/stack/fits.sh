# shellcheck shell=bash
for path in /opt/shop /etc/shop /srv/ops /var/log/shop /var/lib/converge /var/backups/oncall; do absent "$path"; done
# The stack replaces the cluster and the cache, so they must hold nothing.
[[ -d /etc/postgresql/15 ]] || echo 'the stack needs PostgreSQL 15'
(($(find /var/lib/postgresql/15/main/base -mindepth 1 -maxdepth 1 -name '[0-9]*' 2>/dev/null | wc -l) <= 3)) ||
  echo 'PostgreSQL has a database of its own'
[[ $(redis-cli info keyspace 2>/dev/null) != *keys=* && ! -e /var/lib/redis/appendonlydir &&
  $(redis-check-rdb /var/lib/redis/dump.rdb 2>&1) != *'] '[1-9]*' keys read'* ]] ||
  echo 'Redis has keys of its own'
[[ -z $(find /etc/nginx/sites-enabled /etc/nginx/conf.d -mindepth 1 ! -name default) ]] || echo 'nginx has a site of its own'
