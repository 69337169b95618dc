// Civil dates and durations: Euclidean division, `TryFrom`, and an enum with a wide representation.
use core::time::Duration;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
#[repr(i64)]
enum Season {
    Winter = i64::MIN,
    Spring = -1,
    Summer = 1 << 40,
    Autumn,
}

impl TryFrom<u8> for Season {
    type Error = ();

    fn try_from(month: u8) -> Result<Self, ()> {
        match month {
            12 | 1 | 2 => Ok(Self::Winter),
            3..=5 => Ok(Self::Spring),
            6..=8 => Ok(Self::Summer),
            9..=11 => Ok(Self::Autumn),
            _ => Err(()),
        }
    }
}

fn civil(days: i64) -> (i64, u8, u8) {
    let (era, day) = ((days + 719_468).div_euclid(146_097), (days + 719_468).rem_euclid(146_097));
    let year = (day - day / 1460 + day / 36_524 - day / 146_096) / 365;
    let ordinal = day - (365 * year + year / 4 - year / 100);
    let shifted = (5 * ordinal + 2) / 153;
    let month = (shifted + 2) % 12 + 1;
    (era * 400 + year + i64::from(month <= 2), month as u8, (ordinal - (153 * shifted + 2) / 5 + 1) as u8)
}

pub fn case(x: u64) -> u64 {
    let r = mix(4, x);
    let elapsed = Duration::from_nanos(r) * 3 / 7 + Duration::from_secs_f64((r >> 40) as f64 / 3.0);
    let (year, month, day) = civil(elapsed.as_secs() as i64 / 86_400 - 50_000);
    let season = Season::try_from(month + (x % 3) as u8).ok();
    let left = elapsed.checked_sub(Duration::from_hours(900_000)).map_or(0, |d| d.as_micros() as u64);
    let warm = season > Some(Season::Spring);
    [year as u64, day as u64, season.map_or(0, |s| s as u64), warm as u64, left].into_iter().fold(x, mix)
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
