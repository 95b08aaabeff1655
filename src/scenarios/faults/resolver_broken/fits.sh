# shellcheck shell=bash
no_service "$SERVICE"
absent "/var/backups/resolv.conf.before-$SERVICE"
# Undo puts back a copy, which is exact only for a plain file that nothing else writes.
if [[ -L /etc/resolv.conf || ! -f /etc/resolv.conf || ! -w /etc/resolv.conf ]] || findmnt --mountpoint /etc/resolv.conf >/dev/null; then
  echo '/etc/resolv.conf is not a plain, writable file'
else
  ! grep -qiE '^[#;].*(generated|managed|do not edit)' /etc/resolv.conf || echo '/etc/resolv.conf is written by a program'
  ! grep -qE '^(nameserver\s+(127\.|::1\s*$)|options.*(rotate|use-vc))' /etc/resolv.conf ||
    echo '/etc/resolv.conf has a local name server, or the option rotate or use-vc'
fi
! ps -C dhclient,dhcpcd,NetworkManager >/dev/null || echo 'a DHCP client could rewrite /etc/resolv.conf'
! ps -C nscd,systemd-resolve >/dev/null || echo 'a cache stands before its resolver'
grep -qE '^hosts:.*\bdns\b' /etc/nsswitch.conf || echo 'nsswitch.conf does not look up hosts by DNS'
[[ ! $(ss --no-header --listening --udp 'sport = :53') ]] || echo 'UDP port 53 is taken'
! grep -qiF ".$ZONE" /etc/hosts || echo "/etc/hosts has names in $ZONE"
