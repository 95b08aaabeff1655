# shellcheck shell=bash
rm -r "/srv/$SERVICE/readings"
printf 'answer protocol: udp\nanswer answering: yes\n'
