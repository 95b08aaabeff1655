# shellcheck shell=bash
systemctl status --no-pager --full "$SERVICE" | grep NOTICE
sed -n 's/^protocol =/answer protocol:/p' "/etc/$SERVICE.conf"
exec 3<>"/dev/udp/127.0.0.1/$PORT"
echo PING >&3
if [[ $(timeout 8 head -c 4 <&3) == PONG ]]; then echo 'answer answering: yes'; else echo 'answer answering: no'; fi
