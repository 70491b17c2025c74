"""The command line."""

COMMANDS = ("estimate", "predict", "analyse", "report")
