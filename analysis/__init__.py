"""Facts about a function, for any dialect that declares its effects. Nothing here changes IR."""
