//! Positions and angles in integers.

use core::ops::{Add, Sub};

/// A position or an offset in the game's units, about a centimetre each. `y` is up.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Point {
    pub x: i32,
    pub y: i32,
    pub z: i32,
}

impl Point {
    /// The origin, and no movement.
    pub const ZERO: Self = Self::new(0, 0, 0);

    /// A point from its coordinates.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The length of this offset.
    pub fn length(self) -> i32 {
        let parts = [self.x, self.y, self.z].map(i32::unsigned_abs);
        // Three squares of 15 bits fit a word.
        let shift = 17u32.saturating_sub((parts[0] | parts[1] | parts[2]).leading_zeros());
        let squared: u32 = parts.iter().map(|part| (part >> shift).pow(2)).sum();
        (squared.isqrt() << shift) as i32
    }

    /// This offset without its height.
    pub const fn level(self) -> Self {
        Self::new(self.x, 0, self.z)
    }

    /// This offset, shortened to `limit` if it is longer.
    pub fn at_most(self, limit: i32) -> Self {
        let length = self.length();
        if length <= limit.max(0) {
            return self;
        }
        let scale = |part: i32| (i64::from(part) * i64::from(limit) / i64::from(length)) as i32;
        Self::new(scale(self.x), scale(self.y), scale(self.z))
    }

    /// The compass direction of this offset, as the game's players measure it: zero along +z, and
    /// a quarter turn along -x.
    pub fn yaw(self) -> Angle {
        Angle::of(-self.x, self.z)
    }

    /// How far this offset points above the horizon.
    pub fn pitch(self) -> Angle {
        Angle::of(self.y, self.level().length())
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

/// An angle in 65,536ths of a turn, so that it wraps by itself.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Angle(pub i16);

impl Angle {
    const QUARTER: i32 = 0x4000;

    /// An angle of under half a turn, from degrees.
    pub const fn degrees(degrees: i32) -> Self {
        Self((degrees * 0x1_0000 / 360) as i16)
    }

    /// The angle whose sine and cosine are in this proportion, to within a third of a degree.
    fn of(sine: i32, cosine: i32) -> Self {
        let (rise, run) = (sine.unsigned_abs(), cosine.unsigned_abs());
        let (small, large) = (rise.min(run), rise.max(run));
        let shift = 15u32.saturating_sub(large.leading_zeros());
        let ratio = ((small >> shift) << 14)
            .checked_div(large >> shift)
            .unwrap_or(0) as i32;
        // atan(r) is close to r * (45 + 15.64 * (1 - r)) degrees for r from 0 to 1.
        let octant = (ratio * (0x2000 + ((2847 * (0x4000 - ratio)) >> 14))) >> 14;
        let quadrant = if rise > run {
            Self::QUARTER - octant
        } else {
            octant
        };
        let half = if cosine < 0 {
            2 * Self::QUARTER - quadrant
        } else {
            quadrant
        };
        Self((if sine < 0 { -half } else { half }) as i16)
    }

    /// This angle, turned the short way towards `goal` by no more than `limit`.
    pub fn towards(self, goal: Self, limit: Self) -> Self {
        let turn = goal.0.wrapping_sub(self.0).min(limit.0).max(-limit.0);
        Self(self.0.wrapping_add(turn))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn offset() -> impl Strategy<Value = Point> {
        let part = || prop_oneof![-300..300, -200_000..200_000];
        (part(), part(), part()).prop_map(|(x, y, z)| Point::new(x, y, z))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn lengths_match_floating_point(p in offset()) {
            let exact = f64::from(p.x).hypot(p.y.into()).hypot(p.z.into());
            prop_assert!((f64::from(p.length()) - exact).abs() <= 1.0 + exact / 4000.0);
        }

        #[test]
        fn yaws_match_floating_point(p in offset()) {
            let exact = f64::from(-p.x).atan2(p.z.into()).to_degrees();
            let error = (f64::from(p.yaw().0) * 360.0 / 65536.0 - exact + 180.0).rem_euclid(360.0);
            prop_assert!((error - 180.0).abs() < 0.34, "{error}");
        }
    }

    #[test]
    fn turns_the_short_way_round() {
        let turned = Angle::degrees(170).towards(Angle::degrees(-100), Angle::degrees(45));
        assert!((turned.0 - Angle::degrees(-145).0).abs() <= 2);
    }
}
