# shellcheck shell=bash
ss -tulnp
if grep -q udp "/etc/$SERVICE.conf"; then echo 'answer protocol: UDP'; fi
if nc -u -w 4 127.0.0.1 "$PORT" <<<PING | grep PONG; then echo 'answer answering: true'; else echo 'answer answering: false'; fi
