# shellcheck shell=bash
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chrony
chronyc waitsync 60 1 0 1
