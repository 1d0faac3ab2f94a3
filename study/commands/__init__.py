"""The commands of `glm-study`, a file each. Heavy imports wait until a command needs them."""

import argparse
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
