# shellcheck shell=bash
absent "$FILE"
[[ -x /usr/sbin/update-grub && -e /boot/grub/grub.cfg ]] || echo 'it does not boot with GRUB'
[[ $(</proc/cmdline) != *mitigations=* ]] || echo 'its kernel options already set mitigations'
[[ $(</sys/devices/system/cpu/vulnerabilities/spectre_v1) == Mitigation* ]] || echo 'its processor shows no mitigation to switch off'
# Cloud images set the options anew in a late file, which would undo the fault.
for later in /etc/default/grub.d/*.cfg; do
  [[ $later > $FILE ]] && grep -E "^$VARIABLE=" "$later" | grep -qv "\$$VARIABLE\|\${$VARIABLE" && echo "$later overrides $VARIABLE"
done
exit 0
