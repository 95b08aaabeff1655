# shellcheck shell=bash
# The rules in force, and the addresses on which ARG_PORT is bound.
echo '== ruleset'
nft --stateless list ruleset || iptables -S
[[ -e /proc/net/ip_tables_names && -n $(</proc/net/ip_tables_names) ]] && iptables-legacy -S
echo '== listeners'
while read -r _ address _ state _; do
  [[ $state == 0A && $((16#${address#*:})) == "$ARG_PORT" ]] && echo "${address%:*}"
done <<<"$(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null)"
exit 0
