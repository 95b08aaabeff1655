# shellcheck shell=bash
nft list ruleset
iptables -S
ufw status verbose
ufw show builtins
nc -zv -w 3 127.0.0.1 "$PORT" 2>&1 | sed 's/.*succeeded.*/open/; s/.*refused.*/refused/; s/.*timed out.*/filtered/; s/^/answer port_state: /'
awk -v port="$(printf :%04X "$PORT")" '$2 ~ port "$" && $4 == "0A" { found = 1 } END { print "answer listening:", (found ? "true" : "false") }' /proc/net/tcp
