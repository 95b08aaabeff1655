# shellcheck shell=bash
# Another way to the same end. It must pass too, or the checks demand a recipe.
chgrp www-data "/etc/$SERVICE"
chmod 750 "/etc/$SERVICE"
