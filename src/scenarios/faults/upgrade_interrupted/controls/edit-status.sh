# shellcheck shell=bash
dpkg --configure -a || true
sed -i "/^Package: $PACKAGE\$/,/^\$/{s/^Status:.*/Status: install ok installed/; /^Config-Version:/d; s/$OLD_VERSION/$NEW_VERSION/}" /var/lib/dpkg/status
