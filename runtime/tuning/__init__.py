"""`autotune`: tries configurations of a kernel on the arguments of a call, and remembers the fastest."""
