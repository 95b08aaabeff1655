# shellcheck shell=bash
rm -f "$FILE"
update-grub
