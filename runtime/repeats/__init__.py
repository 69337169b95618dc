"""Launches again, at little cost, what differs from an accepted launch only in its addresses and numbers.

Checking a launch in full costs several times what the driver does. But the verdict rests on little: the classes of the
arguments, each array's layout, the low bits of each address, and how far apart the arrays lie. So those make
a key, under which `memo.py` keeps the packet's other bytes and the device's way of launching it. `leaves.py` finds the
parts of the arguments that may change, and `recall.py` generates the one function that reads them and launches.

Nothing here refuses anything. In any doubt, the launch is left to the marshaller.
"""
