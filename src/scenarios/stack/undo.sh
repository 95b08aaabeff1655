# shellcheck shell=bash
systemctl stop nginx redis-server pgbouncer postgresql postgresql@15-main 2>/dev/null || true
for unit in /etc/systemd/system/{shop-*,converge*,ops-git*}; do
  [[ ! -f $unit ]] || remove_unit "${unit##*/}"
done
[[ -f /var/lib/converge/packaged.tar ]] || exit 0
[[ ! -f /var/lib/converge/installed ]] || xargs -d '\n' rm -f </var/lib/converge/installed
rm -rf /etc/{nginx,redis,pgbouncer,postgresql} /var/lib/redis/* /var/lib/postgresql/15/main
tar -C / -xf /var/lib/converge/packaged.tar
runuser -u postgres -- /usr/lib/postgresql/15/bin/initdb --no-sync /var/lib/postgresql/15/main >/dev/null
userdel --remove shop 2>/dev/null || true
groupdel shop 2>/dev/null || true
rm -rf /opt/shop /etc/{shop,converge.conf,gitconfig} /srv/{ops,shop} /var/log/{shop,converge.log} /var/lib/converge \
  /var/backups/{oncall,postgresql} /usr/local/sbin/converge /usr/local/bin/{psql,pg_dump} /etc/systemd/system/shop-*
systemctl daemon-reload
