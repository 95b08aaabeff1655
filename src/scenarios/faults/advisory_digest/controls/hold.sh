# shellcheck shell=bash
dpkg --set-selections <<<"$AFFECTED hold"
echo "answer affected_package: $AFFECTED"
