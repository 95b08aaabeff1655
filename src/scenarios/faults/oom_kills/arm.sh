# shellcheck shell=bash
put victim "/usr/local/bin/$VICTIM" 755
put hog "/usr/local/bin/$HOG" 755
put slice "/etc/systemd/system/$SLICE.slice"
put hog.service "/etc/systemd/system/$HOG.service"
put victim.service "/etc/systemd/system/$VICTIM.service"
start_for_good "$VICTIM.service"
wait_for is_listening "$PORT"
