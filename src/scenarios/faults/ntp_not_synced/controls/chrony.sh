# shellcheck shell=bash
apt-get install -y -qq chrony
chronyc waitsync 60 1 0 1
