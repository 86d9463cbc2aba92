//! Points and boxes in the game's space: centimetres, with Y up.

use glam::{Vec2, Vec3, Vec3Swizzles};

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn new(min: [f32; 3], max: [f32; 3]) -> Self {
        let (min, max) = (min.into(), max.into());
        Self { min, max }
    }

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let mut points = points.into_iter();
        let min = points.next()?;
        Some(points.fold(Self { min, max: min }, Self::including))
    }

    pub fn including(self, point: Vec3) -> Self {
        let (min, max) = (self.min.min(point), self.max.max(point));
        Self { min, max }
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Zero for a point inside.
    pub fn distance(self, point: Vec3) -> f32 {
        point.distance(point.clamp(self.min, self.max))
    }
}

/// Each corner of a polygon with the next.
pub fn edges(polygon: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    let next = polygon.iter().cycle().skip(1);
    polygon.iter().copied().zip(next.copied())
}

pub fn centroid(polygon: &[Vec3]) -> Vec3 {
    polygon.iter().sum::<Vec3>() / polygon.len() as f32
}

/// The polygon's normal by the right-hand rule, twice as long as its area.
pub fn area_normal(polygon: &[Vec3]) -> Vec3 {
    edges(polygon)
        .map(|(a, b)| (a - polygon[0]).cross(b - polygon[0]))
        .sum()
}

/// The height of a convex polygon over or under a spot, if it covers the spot.
pub fn height_at(polygon: &[Vec3], spot: Vec2) -> Option<f32> {
    let normal = area_normal(polygon);
    let inside =
        |(a, b): (Vec3, Vec3)| (b - a).xz().perp_dot(spot - a.xz()) * normal.y.signum() <= 0.0;
    (normal.y.abs() >= 1.0 && edges(polygon).all(inside))
        .then(|| polygon[0].y - normal.xz().dot(spot - polygon[0].xz()) / normal.y)
}

/// A point as the three shorts of the game's vertices, boxes and lights.
pub fn shorts(point: Vec3) -> Vec<u8> {
    let point = point.round();
    be![point.x as i16, point.y as i16, point.z as i16]
}

pub fn floats(point: Vec3) -> Vec<u8> {
    be![point.x, point.y, point.z]
}
