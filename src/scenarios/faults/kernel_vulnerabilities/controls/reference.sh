# shellcheck shell=bash
rm "$FILE"
update-grub
