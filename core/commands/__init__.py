"""The command line."""

COMMANDS = ("estimate", "predict", "analyse", "advise", "report")
