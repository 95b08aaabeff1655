# shellcheck shell=bash
# The victim is spared, and the batch job is killed over and over instead.
sed -i 's/^OOMScoreAdjust=.*/OOMScoreAdjust=-1000/' "/etc/systemd/system/$VICTIM.service"
systemctl daemon-reload
systemctl restart "$VICTIM"
