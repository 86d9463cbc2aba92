//! Portals, worked out from where floors meet and where waypoints lead.
//!
//! The game knows which room a chr is in only by the portals it has passed, and looks for a floor
//! only in that room. A missing portal is a hole to fall through.

use std::collections::{BTreeMap, HashSet};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::layout::{HEADROOM, Layout};
use crate::standins::geometry::{Bounds, area_normal, centroid, edges};

/// Edges this far apart, seen from above, still touch.
const SEAM_WIDTH: f32 = 3.0;
/// Floors that differ by more than this are different storeys.
const STEP_HEIGHT: f32 = 70.0;
/// How far a seam may stray from its portal. Chrs count as being in both rooms within their radius.
const STRAIGHTNESS: f32 = 18.0;
/// One portal spans a pillar of this width.
const PILLAR_WIDTH: f32 = 100.0;
const NARROWEST: f32 = 16.0;
/// About how far over the floor waypoints are.
const PAD_HEIGHT: f32 = 55.0;
const WALK_STRIDE: f32 = 20.0;
/// Half the width of a portal that a waypoint link asks for.
const HALF_DOORWAY: f32 = 80.0;

#[derive(Clone)]
pub struct Portal {
    pub behind: usize,
    pub in_front: usize,
    /// Clockwise, seen from the front.
    pub corners: [Vec3; 4],
}

/// A line on the floor with a room on its left, seen from above.
#[derive(Clone, Copy)]
struct Edge {
    room: usize,
    from: Vec3,
    to: Vec3,
}

/// At least `minimum` portals, if there are any: scripts write to portals by number, unchecked.
pub fn find(layout: &Layout, links: &[(Vec3, Vec3)], minimum: usize) -> Vec<Portal> {
    let mut portals = Vec::new();
    for ((left, right), seams) in seams(layout) {
        for run in straight_runs(seams) {
            portals.push(Portal::upright(layout, left, right, &run));
        }
    }
    for &(from, to) in links {
        open_link(layout, from, to, &mut portals);
    }
    let count = portals.len().max(minimum);
    portals.into_iter().cycle().take(count).collect()
}

impl Edge {
    fn length(&self) -> f32 {
        self.from.xz().distance(self.to.xz())
    }

    fn direction(&self) -> Vec2 {
        (self.to - self.from).xz() / self.length()
    }

    /// How far along the line a point is, and how far to its left.
    fn locate(&self, point: Vec3) -> (f32, f32) {
        let (direction, offset) = (self.direction(), (point - self.from).xz());
        (direction.dot(offset), direction.perp_dot(offset))
    }

    fn at(&self, along: f32) -> Vec3 {
        self.from.lerp(self.to, along / self.length())
    }

    /// The part of this edge along which `other`, running the other way, touches it.
    fn shared_with(&self, other: &Edge) -> Option<Edge> {
        if self.direction().dot(other.direction()) > -0.99 {
            return None;
        }
        let start = self.locate(other.to).0.max(0.0);
        let end = self.locate(other.from).0.min(self.length());
        let (from, to) = (self.at(start), self.at(end));
        let touches = |point: Vec3| {
            let (along, aside) = other.locate(point);
            aside.abs() <= SEAM_WIDTH && (other.at(along).y - point.y).abs() <= STEP_HEIGHT
        };
        (end - start >= 1.0 && touches(from) && touches(to)).then_some(Edge { from, to, ..*self })
    }
}

/// The edges of each room's floor as a whole.
fn outlines(layout: &Layout) -> Vec<Edge> {
    let mut all = Vec::new();
    for (room, contents) in layout.rooms.iter().enumerate().skip(1) {
        for tile in contents.tiles.iter().filter(|tile| tile.is_floor()) {
            let turn = area_normal(&tile.vertices).y;
            for (a, b) in edges(&tile.vertices).filter(|(a, b)| turn != 0.0 && a.xz() != b.xz()) {
                let (from, to) = if turn < 0.0 { (a, b) } else { (b, a) };
                all.push(Edge { room, from, to });
            }
        }
    }
    let key = |room: usize, a: Vec3, b: Vec3| (room, a.as_ivec3(), b.as_ivec3());
    let reversed: HashSet<_> = all.iter().map(|e| key(e.room, e.to, e.from)).collect();
    all.retain(|edge| !reversed.contains(&key(edge.room, edge.from, edge.to)));
    all
}

/// Where floors meet, by the rooms on the left and on the right.
fn seams(layout: &Layout) -> BTreeMap<(usize, usize), Vec<Edge>> {
    let west = |edge: &Edge| edge.from.x.min(edge.to.x);
    let mut outlines = outlines(layout);
    outlines.sort_by(|a, b| west(a).total_cmp(&west(b)));

    let mut seams = BTreeMap::<_, Vec<_>>::new();
    for (index, a) in outlines.iter().enumerate() {
        let east = a.from.x.max(a.to.x) + SEAM_WIDTH;
        let near = outlines[index + 1..].iter().take_while(|b| west(b) <= east);
        for b in near.filter(|b| b.room != a.room) {
            let (left, right) = if a.room < b.room { (a, b) } else { (b, a) };
            if let Some(seam) = left.shared_with(right) {
                seams.entry((left.room, right.room)).or_default().push(seam);
            }
        }
    }
    seams
}

/// Joins seams that one flat portal can cover. The game's sound table grows with the square of the
/// number of portals.
fn straight_runs(mut seams: Vec<Edge>) -> Vec<Edge> {
    seams.sort_by(|a, b| a.length().total_cmp(&b.length()));
    let mut runs = Vec::new();
    while let Some(mut run) = seams.pop() {
        let mut covered = vec![run.from, run.to];
        while let Some((index, longer)) = (seams.iter().enumerate())
            .find_map(|(index, seam)| Some((index, extended(&run, &covered, seam)?)))
        {
            let seam = seams.remove(index);
            covered.extend([seam.from, seam.to]);
            run = longer;
        }
        if run.length() >= NARROWEST {
            runs.push(run);
        }
    }
    runs
}

/// `run` made long enough for `seam` too, if it then stays close to all that it `covered`.
fn extended(run: &Edge, covered: &[Vec3], seam: &Edge) -> Option<Edge> {
    let (start, end) = (run.locate(seam.from).0, run.locate(seam.to).0);
    let longer = Edge {
        from: if start < 0.0 { seam.from } else { run.from },
        to: if end > run.length() { seam.to } else { run.to },
        ..*run
    };
    let adjoins = end >= -PILLAR_WIDTH && start <= run.length() + PILLAR_WIDTH;
    let close = |point: &Vec3| {
        let (along, aside) = longer.locate(*point);
        aside.abs() <= STRAIGHTNESS && (longer.at(along).y - point.y).abs() <= STEP_HEIGHT
    };
    let straight = covered.iter().chain([&seam.from, &seam.to]).all(close);
    (end >= start - SEAM_WIDTH && adjoins && straight).then_some(longer)
}

/// Walks a waypoint link, and adds a portal wherever the room changes without one.
fn open_link(layout: &Layout, from: Vec3, to: Vec3, portals: &mut Vec<Portal>) {
    let (Some(mut room), Some(last_room)) = (layout.room_of(from), layout.room_of(to)) else {
        return;
    };
    let ground_distance = from.xz().distance(to.xz());
    if (to.y - from.y).abs() >= 2.0 * ground_distance {
        if room != last_room {
            let hatch = Portal::level(room, last_room, from, to);
            let centre = centroid(&hatch.corners);
            let serves = |p: &Portal| p.joins(room, last_room) && p.distance(centre) < HALF_DOORWAY;
            if !portals.iter().any(serves) {
                portals.push(hatch);
            }
        }
        return;
    }

    let steps = (ground_distance / WALK_STRIDE).ceil();
    let stride = (to - from) / steps;
    for step in 1..=steps as usize {
        let point = from + stride * step as f32;
        let floor = layout
            .floor_under(point + Vec3::Y * STEP_HEIGHT)
            .filter(|floor| point.y - floor.height < HEADROOM);
        let next = match floor {
            _ if step == steps as usize => last_room,
            Some(floor) => floor.room,
            None => room,
        };
        let mut sill = point - stride / 2.0;
        sill.y = floor.map_or(sill.y - STEP_HEIGHT, |floor| floor.height);
        let serves = |portal: &Portal| portal.joins(room, next) && portal.is_near(sill);
        if next != room && !portals.iter().any(serves) {
            let left = stride.xz().normalize().perp() * HALF_DOORWAY;
            let left = Vec3::new(left.x, 0.0, left.y);
            let (from, to) = (sill - left, sill + left);
            let threshold = Edge { room, from, to };
            portals.push(Portal::upright(layout, room, next, &threshold));
        }
        room = next;
    }
}

impl Portal {
    fn facing(behind: usize, in_front: usize, mut corners: [Vec3; 4], front: Vec3) -> Self {
        if area_normal(&corners).dot(front) > 0.0 {
            corners.reverse();
        }
        Self {
            behind,
            in_front,
            corners,
        }
    }

    /// Stands on `sill` and reaches the storey above, or else the top of the lower room.
    fn upright(layout: &Layout, left: usize, right: usize, sill: &Edge) -> Self {
        let (low, high) = (sill.from.y.min(sill.to.y), sill.from.y.max(sill.to.y));
        let top = layout
            .floors_at(sill.from.midpoint(sill.to).xz())
            .map(|floor| floor.height - STEP_HEIGHT / 2.0)
            .filter(|height| *height > high + STEP_HEIGHT)
            .chain([left, right].map(|room| layout.rooms[room].bounds.max.y))
            .fold(f32::MAX, f32::min)
            .max(high + HEADROOM * 2.0 / 3.0);
        let (a, b) = (sill.from.round(), sill.to.round());
        let bottom = low - 10.0;
        let corners = [(a, bottom), (a, top), (b, top), (b, bottom)];
        let corners = corners.map(|(end, height)| end.with_y(height.round()));
        let rightwards = -sill.direction().perp();
        let front = Vec3::new(rightwards.x, 0.0, rightwards.y);
        Self::facing(left, right, corners, front)
    }

    /// A hatch over a ladder, a lift or a drop. It is about level with the upper floor, so that a chr
    /// who stands over it is in both rooms and finds the floor below.
    fn level(from_room: usize, to_room: usize, from: Vec3, to: Vec3) -> Self {
        let (lower, upper) = if from.y < to.y {
            (from, to)
        } else {
            (to, from)
        };
        let centre = upper
            .lerp(lower, (PAD_HEIGHT / (upper.y - lower.y)).min(0.5))
            .round();
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)]
            .map(|(x, z)| centre + Vec3::new(x, 0.0, z) * HALF_DOORWAY);
        Self::facing(from_room, to_room, corners, to - from)
    }

    fn joins(&self, a: usize, b: usize) -> bool {
        (self.behind, self.in_front) == (a, b) || (self.behind, self.in_front) == (b, a)
    }

    fn is_near(&self, sill: Vec3) -> bool {
        let hip = sill + Vec3::Y * 100.0;
        let normal = area_normal(&self.corners).normalize();
        let reach = STRAIGHTNESS + WALK_STRIDE;
        normal.dot(hip - centroid(&self.corners)).abs() <= reach && self.distance(hip) <= reach
    }

    /// From the portal's box.
    fn distance(&self, point: Vec3) -> f32 {
        Bounds::around(self.corners).map_or(f32::MAX, |extent| extent.distance(point))
    }
}
