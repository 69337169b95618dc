"""Cargo packages. Cargo chooses the versions and features, and we build what it chose, for the device."""
