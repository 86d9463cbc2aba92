//! Puts a stage's waypoints in order of room. The game unpacks the pad of every waypoint placed so
//! far, for each new one.

/// A waypoint, as far as its order cares.
#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    /// Its pad's number.
    pub pad: i32,
    /// Its pad's room, or -1.
    pub room: i32,
    /// Whether its pad is a drop, which no route starts from.
    pub is_drop: bool,
}

/// Fills `order` with the numbers of that many waypoints.
///
/// Within a room, a waypoint goes before the first that is a drop or has a higher pad. That depends
/// on the order of arrival, so it is not a sort by any key.
pub fn order_by_room(order: &mut [u16], waypoint: impl Fn(u16) -> Waypoint) {
    for number in 0..order.len() {
        let new = waypoint(number as u16);
        let placed = &order[..number];
        let room_start = placed.partition_point(|&other| waypoint(other).room < new.room);
        let stays_ahead =
            |other: Waypoint| other.room == new.room && !other.is_drop && other.pad <= new.pad;
        let ahead = placed[room_start..]
            .iter()
            .take_while(|&&other| stays_ahead(waypoint(other)));
        let place = room_start + ahead.count();
        order.copy_within(place..number, place + 1);
        order[place] = number as u16;
    }
}
