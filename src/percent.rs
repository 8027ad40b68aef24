//! A risk as people read it.

use std::fmt;

/// A share from 0 to 1 in percent. Risks differ by orders of magnitude, so small ones get more
/// decimals: `42.1%`, `0.0350%`.
pub struct Percent(pub f64);

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let percent = 100.0 * self.0 + 0.0;
        let decimals = [10.0, 1.0, 0.1]
            .iter()
            .filter(|&&step| percent < step)
            .count()
            + 1;
        f.pad(&format!("{percent:.decimals$}%"))
    }
}
