"""Takes programs through every device, each in a process that may crash or hang."""
