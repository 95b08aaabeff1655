"""Prints, as JSON, the errors that Harbor's validator finds in each file named."""

import json
import sys
from pathlib import Path

from harbor.utils.trajectory_validator import TrajectoryValidator


def errors_in(name):
    validator = TrajectoryValidator()
    return [] if validator.validate(Path(name)) else validator.get_errors() or ["not valid"]


print(json.dumps([errors_in(name) for name in sys.argv[1:]]))
