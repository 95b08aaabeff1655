# shellcheck shell=bash
dpkg --configure --pending || true
apt-get install --yes --fix-broken --reinstall "$PACKAGE"
