# shellcheck shell=bash
iptables -A INPUT -p tcp --dport "$PORT" -j DROP
