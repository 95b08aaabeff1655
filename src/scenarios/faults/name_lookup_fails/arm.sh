# shellcheck shell=bash
if [[ $CAUSE == no_such_name ]]; then listens=$PORT held=$LABEL-v2; else listens=$((PORT + 1)) held=$LABEL; fi
put zone-server /usr/local/bin/zone-server 755
put zone-query /usr/local/bin/zone-query 755
put zone-server.service /etc/systemd/system/zone-server.service
printf '%s = %s\n' port "$listens" "www.$ZONE" 192.0.2.10 "mail.$ZONE" 192.0.2.25 "$held.$ZONE" 192.0.2.41 >/etc/zone-server.conf
start_for_good zone-server.service
wait_for grep -q "$(printf '0100007F:%04X' "$listens")" /proc/net/udp
