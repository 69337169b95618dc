"""What any compiler needs of the system: files, a cache and child processes. Nothing here knows of IR."""
