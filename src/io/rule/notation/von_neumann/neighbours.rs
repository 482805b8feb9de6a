//! What a cell sees of its four neighbours.
//!
//! Many states mean the same to the centre. Remembering only that meaning keeps the diagram quick to build.

use super::Inventor;
use super::states::*;

/// What a neighbour is to the cell in the centre.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum NeighbourRole {
    /// An arrow that points at the centre.
    Input { wire: WireKind, is_excited: bool },
    /// Any other arrow.
    Outlet { wire: WireKind, is_excited: bool },
    /// A confluent cell or a crossing that sends a pulse this way.
    Firing,
    /// The ground state or a sensitized one. Only Hutton's arrows look at it.
    Unbuilt(u8),
    /// Anything else.
    Idle,
}

pub const ORDINARY_PULSE: NeighbourRole = NeighbourRole::Input { wire: WireKind::Ordinary, is_excited: true };
pub const ORDINARY_SILENCE: NeighbourRole =
    NeighbourRole::Input { wire: WireKind::Ordinary, is_excited: false };
pub const SPECIAL_PULSE: NeighbourRole = NeighbourRole::Input { wire: WireKind::Special, is_excited: true };

impl NeighbourRole {
    /// The role of a neighbour in `state` that lies on this `side` of the centre.
    pub fn of(state: u8, side: Heading, inventor: Inventor) -> NeighbourRole {
        if let Some(Arrow { wire, heading, is_excited }) = Arrow::from_state(state) {
            return if heading == side.opposite() {
                NeighbourRole::Input { wire, is_excited }
            } else {
                NeighbourRole::Outlet { wire, is_excited }
            };
        }
        match state {
            GROUND..=LAST_SENSITIZED if inventor == Inventor::Hutton => NeighbourRole::Unbuilt(state),
            CONFLUENT_FIRING_NOW | CONFLUENT_FIRING_NOW_AND_NEXT | CROSSING_BOTH_WAYS => {
                NeighbourRole::Firing
            }
            CROSSING_ALONG_ROW if side.is_along_row() => NeighbourRole::Firing,
            CROSSING_ALONG_COLUMN if !side.is_along_row() => NeighbourRole::Firing,
            _ => NeighbourRole::Idle,
        }
    }

    pub fn is_input(self) -> bool {
        matches!(self, NeighbourRole::Input { .. })
    }

    pub fn is_outlet(self) -> bool {
        matches!(self, NeighbourRole::Outlet { .. })
    }
}

/// The roles of the four neighbours, indexed by [`Heading`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NeighbourRoles([NeighbourRole; 4]);

impl NeighbourRoles {
    pub const IDLE: NeighbourRoles = NeighbourRoles([NeighbourRole::Idle; 4]);

    pub fn on(self, side: Heading) -> NeighbourRole {
        self.0[side as usize]
    }

    pub fn set(&mut self, side: Heading, role: NeighbourRole) {
        self.0[side as usize] = role;
    }

    pub fn has(self, role: NeighbourRole) -> bool {
        self.0.contains(&role)
    }

    /// How many neighbours pass the `test`.
    pub fn count(self, test: fn(NeighbourRole) -> bool) -> usize {
        self.0.into_iter().filter(|&role| test(role)).count()
    }

    /// Whether the neighbour to the east or to the west passes the `test`.
    pub fn any_in_row(self, test: fn(NeighbourRole) -> bool) -> bool {
        test(self.on(Heading::East)) || test(self.on(Heading::West))
    }

    /// Whether the neighbour to the north or to the south passes the `test`.
    pub fn any_in_column(self, test: fn(NeighbourRole) -> bool) -> bool {
        test(self.on(Heading::North)) || test(self.on(Heading::South))
    }

    /// Whether an `arrow` in the centre receives a pulse, from its own kind of wire or from a confluent
    /// cell. It takes none from the side that it points at.
    pub fn feed(self, arrow: Arrow) -> bool {
        let pulse = NeighbourRole::Input { wire: arrow.wire, is_excited: true };
        for side in Heading::ANTICLOCKWISE {
            let role = self.on(side);
            if side != arrow.heading && (role == pulse || role == NeighbourRole::Firing) {
                return true;
            }
        }
        false
    }
}
