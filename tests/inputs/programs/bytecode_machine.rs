// A stack machine: instructions with payloads, and a table of function pointers.
#[derive(Clone, Copy)]
enum Op {
    Push(i64),
    Pick(u8),
    Swap,
    Apply(fn(i64, i64) -> i64),
    Wrap(fn(i64) -> Op),
    JumpIfPositive { to: usize },
    Halt,
}

const PROGRAM: &[Op] = &[
    Op::Swap,
    Op::Push(6364136223846793005),
    Op::Apply(i64::wrapping_mul),
    Op::Pick(1),
    Op::Apply(|a, b| a.rotate_left(b as u32) ^ b),
    Op::Wrap(Op::Push),
    Op::Swap,
    Op::Push(1),
    Op::Apply(<i64 as core::ops::Sub>::sub),
    Op::JumpIfPositive { to: 0 },
    Op::Swap,
    Op::Halt,
];

pub fn case(x: u64) -> u64 {
    let mut stack = [x as i64, (x % 9) as i64 + 1, 0, 0];
    let (mut top, mut pc, mut pending) = (1, 0, None);
    loop {
        let op = pending.take().unwrap_or_else(|| {
            pc += 1;
            PROGRAM[pc - 1]
        });
        match op {
            Op::Push(value) => {
                top += 1;
                stack[top] = value;
            }
            Op::Pick(depth) => pending = Some(Op::Push(stack[top - depth as usize])),
            Op::Swap => stack.swap(top, top - 1),
            Op::Apply(f) => {
                top -= 1;
                stack[top] = f(stack[top], stack[top + 1]);
            }
            Op::Wrap(make) => {
                pending = Some(make(stack[top]));
                top -= 1;
            }
            Op::JumpIfPositive { to } if stack[top] > 0 => pc = to,
            Op::JumpIfPositive { .. } => {}
            Op::Halt => break stack[top] as u64,
        }
    }
}
