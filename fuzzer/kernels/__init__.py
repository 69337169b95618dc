"""Programs that are a kernel in safe Rust with a list of launches: their text, and how they are run and compared."""
