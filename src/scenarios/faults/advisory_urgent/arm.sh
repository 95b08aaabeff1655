# shellcheck shell=bash
put advisory "$ADVISORY"
work=$(mktemp -d)
put program "$work/tree/usr/bin/$PACKAGE" 755
install -d "$work/tree/DEBIAN"
printf 'Package: %s\nVersion: 6.1.4-2\nArchitecture: all\nMaintainer: Shop <packages@shop.example>\nDescription: copies files between sites\n' \
  "$PACKAGE" >"$work/tree/DEBIAN/control"
dpkg-deb -Znone --build "$work/tree" "$work/package.deb"
dpkg --install "$work/package.deb"
rm -r "$work"

# The first file and the last, which is not read, both say the opposite of the one that counts.
if [[ $REMOTE_ADMIN == on ]]; then opposite=off; else opposite=on; fi
put main.conf "/etc/$PACKAGE/main.conf"
mkdir "/etc/$PACKAGE/conf.d"
echo "remote_admin = $opposite" | tee -a "/etc/$PACKAGE/main.conf" >"/etc/$PACKAGE/conf.d/90-trial.conf.disabled"
echo "remote_admin = $REMOTE_ADMIN" >"/etc/$PACKAGE/conf.d/$DROP_IN.conf"
echo 'workers = 8' >"/etc/$PACKAGE/conf.d/80-tuning.conf"
