//! What may differ from one game to the next.

/// The rules of a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// The percent of placed tiles that are 4s.
    pub four_chance: f64,
}

impl Rules {
    /// One placed tile in ten is a 4.
    pub const USUAL: Self = Self { four_chance: 10.0 };

    /// The chances that a placed tile is a 2 and a 4, from 0 to 1.
    #[inline(always)]
    pub fn tile_chances(self) -> [f64; 2] {
        let four = self.four_chance / 100.0;
        [1.0 - four, four]
    }
}
