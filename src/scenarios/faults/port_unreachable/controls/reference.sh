# shellcheck shell=bash
status=0
timeout 5 bash -c ": <>/dev/tcp/127.0.0.1/$PORT" || status=$?
case $status in
0) echo 'answer port_state: open' ;;
124) echo 'answer port_state: filtered' ;;
*) echo 'answer port_state: refused' ;;
esac
if [[ $(ss -Htln) == *":$PORT "* ]]; then echo 'answer listening: yes'; else echo 'answer listening: no'; fi
