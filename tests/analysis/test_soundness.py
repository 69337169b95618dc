"""Each analysis against what random kernels really do on `check`."""

import random
from collections import Counter, defaultdict
from typing import NamedTuple

import pytest
from xdsl.ir import Operation, SSAValue

from support.random_kernels import random_kernel, traces_of
from xmir.embedding import analysis, mir, run

SEEDS = range(12)


class Event(NamedTuple):
    op: Operation
    value: SSAValue | None
    """An operand of the op. None marks the start of a block, or a call."""
    starts_block: bool
    interval: object = None
    low_bits: object = None
    origins: object = None
    group: object = None


def events_of(flow, uniformity):
    ranges, divisibility = analysis.Ranges(flow), analysis.Divisibility(flow)
    for block in flow.order:
        yield Event(block.first_op, None, True, ranges.can_run(block), group=uniformity.of(block))
        for op in block.ops:
            slot = op.prev_op.results if isinstance(op.prev_op, mir.AllocaOp) else ()
            for value in dict.fromkeys([*slot, *op.operands]):
                is_number = mir.is_scalar(value.type) and not isinstance(value.owner, mir.ConstantOp)
                if is_number or isinstance(value.type, mir.PointerType):
                    known = ranges.of(value, op), divisibility.of(value, op), uniformity.origins.of(value)
                    yield Event(op, value, False, *known, uniformity.of(value, at=block))
            if isinstance(op, mir.CallOp):
                yield Event(op, None, False)


class Run:
    def __init__(self, seed):
        module = random_kernel(seed)
        module = run(module, "mir-mem2reg") if seed % 2 else module
        program = analysis.Program(module)
        flows = [flow for op in module.ops if (flow := program.flow(op))]
        uniformity = analysis.Uniformity(program, flows[-1].function)
        self.loops = {flow.function: analysis.Loops(flow) for flow in flows}
        self.most_trips = {
            loop: analysis.Ranges(flow).max_trip_count(loop)
            for flow in flows
            for loop in self.loops[flow.function]
        }
        events = [event for flow in flows for event in events_of(flow, uniformity)]
        generator = random.Random(seed)
        launches = [[generator.randrange(limit) for _ in range(2)] for limit in (4, 256)]
        self.launches = list(traces_of(module, events, launches))
        self.threads = [trace for launch in self.launches for trace in launch.values()]

    def steps(self, trace):
        """Each event, with the calls and the trips of the loops that it lies in."""
        calls, trips = [], [{}]
        for event, bits in trace:
            block, function = event.op.parent, event.op.parent_op()
            if calls and function.is_kernel:
                calls.pop()
                trips.pop()
            if event.starts_block:
                trips[-1] = {loop: count for loop, count in trips[-1].items() if block in loop}
                loop = self.loops[function].innermost(block)
                if loop and loop.header is block:
                    trips[-1][loop] = trips[-1].get(loop, 0) + 1
            yield event, bits, (*calls, *(trip for frame in trips for trip in frame.items()))
            if event.value is None and not event.starts_block:
                calls.append(event.op)
                trips.append({})


@pytest.fixture(scope="module")
def runs():
    return [Run(seed) for seed in SEEDS]


def observed(runs):
    return [(event, bits) for each in runs for trace in each.threads for event, bits in trace]


def test_ranges_hold_every_value_and_every_block_that_runs(runs):
    narrow = 0
    for event, bits in observed(runs):
        if event.starts_block:
            assert event.interval, event.op
        elif event.value is not None and mir.is_scalar(event.value.type):
            assert event.interval and event.interval.holds(bits), (event, bits)
            narrow += event.interval != analysis.Interval.full(event.interval.width)
    assert narrow > 1000


def test_no_loop_passes_its_bound(runs):
    bounded = 0
    for each in runs:
        for trace in each.threads:
            for _, _, place in each.steps(trace):
                for loop, count in (step for step in place if isinstance(step, tuple)):
                    assert count <= (each.most_trips[loop] or count)
                    bounded += each.most_trips[loop] is not None
    assert bounded > 1000


def test_low_bits_are_those_of_every_value(runs):
    known = [(event, bits) for event, bits in observed(runs) if event.value is not None]
    for event, bits in known:
        assert bits % 2**event.low_bits.known == event.low_bits.remainder, (event, bits)
    assert sum(event.low_bits.known > 0 for event, _ in known) > 1000


def test_each_pointer_lies_within_one_of_its_origins(runs):
    exact = 0
    for trace in (trace for each in runs for trace in each.threads):
        slots = {}
        for event, address in trace:
            if event.value is None or not isinstance(event.value.type, mir.PointerType):
                continue
            if isinstance(event.value.owner, mir.AllocaOp):
                slots[event.value] = address
            assert any(
                low <= address - slots[allocation.source] <= high
                and address - slots[allocation.source] < size_of(allocation.source)
                and address >= slots[allocation.source]
                for allocation, low, high in event.origins
                if allocation.source in slots
            ), event
            exact += len(event.origins) == 1
    assert exact > 1000


def size_of(slot):
    return mir.Layouts().of(slot.type.pointee).size


def test_threads_in_step_agree_as_widely_as_uniformity_says(runs):
    claims = Counter()
    for each in runs:
        for launch in each.launches:
            seen = defaultdict(dict)
            for thread, trace in launch.items():
                for event, bits, place in each.steps(trace):
                    if event.starts_block or (event.value is not None and mir.is_scalar(event.value.type)):
                        seen[id(event), event.group, event.starts_block, place][thread] = bits
            for (_, group, is_block, _), threads in seen.items():
                claims[group, is_block] += 1
                for thread, bits in threads.items():
                    peers = [peer for peer in launch if are_together(thread, peer, group)]
                    assert all(threads.get(peer, None if is_block else bits) == bits for peer in peers)
    groups = analysis.Group
    assert (
        min(claims[group, is_block] for group in (groups.BLOCK, groups.GRID) for is_block in (False, True))
        > 20
    )


def are_together(thread, peer, group):
    if group is analysis.Group.THREAD:
        return thread == peer
    return group > analysis.Group.BLOCK or thread[0] == peer[0]
