"""The host's commands, other than `serve`."""
