//! The sequential test: does the second engine gain LO or HI over the first?
//!
//! It is Wald's test on empirical likelihoods, so it assumes no shape for the scores.

use std::{fmt, str::FromStr};

use super::{Measure, Outcome, Results, copies};

/// The two gains that the test tells apart, written `LO,HI`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    low: f64,
    high: f64,
}

impl FromStr for Bounds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |word: &str| {
            let number: f64 = word.trim().trim_end_matches('%').parse().ok()?;
            number.is_finite().then_some(number)
        };
        let (low, high) = text
            .split_once(',')
            .and_then(|(low, high)| number(low).zip(number(high)))
            .ok_or("write two numbers as LO,HI, such as 0,5")?;
        if low >= high {
            Err(format!(
                "LO must be below HI, and {low} is not below {high}"
            ))
        } else if low <= -100.0 {
            Err("LO must be above -100".into())
        } else {
            Ok(Self { low, high })
        }
    }
}

/// What the test has found so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The gain is above LO.
    GainShown,
    /// The gain is below HI.
    RuledOut,
    Undecided,
}

/// A running test. `Display` gives its verdict as a sentence.
#[derive(Clone, Debug)]
pub struct Sprt {
    bounds: Bounds,
    measure: Measure,
    /// The games of the first and the second engine, in seed order.
    games: [Vec<Outcome>; 2],
    /// Whether the last look used results adjusted for luck.
    adjusted: bool,
    next_look: usize,
    /// The log-likelihood ratio of HI to LO at the last look.
    llr: f64,
}

impl Sprt {
    /// The log-likelihood ratio that ends the test. Wald's 2.94 is for known distributions, and
    /// errs up to 6% of the time with estimated ones.
    const LIMIT: f64 = 3.2;
    /// Fewer pairs than this say too little about the range of the scores.
    const FIRST_LOOK: usize = 10;
    /// A look reads every pair, so the next comes when there are this share more of them.
    const LOOK_STEP: f64 = 0.02;
    /// What evidence against one bound alone must pay, so that using it adds next to no error.
    const HANDICAP: f64 = 6.0;

    /// Bounds are in percent of the first engine's mean score, or in points of a rate.
    pub fn new(bounds: Bounds, measure: Measure) -> Result<Self, String> {
        if measure != Measure::Score && bounds.high >= 100.0 {
            return Err("HI must be below 100, since it is in points of a rate".into());
        }
        Ok(Self {
            bounds,
            measure,
            games: Default::default(),
            adjusted: false,
            next_look: Self::FIRST_LOOK,
            llr: 0.0,
        })
    }

    /// Adds both engines' games on one seed. Seeds must come in order, not as their games
    /// finish. Once there is a verdict, further games change nothing.
    pub fn push(&mut self, first: Outcome, second: Outcome) {
        if self.verdict() != Verdict::Undecided {
            return;
        }
        self.games[0].push(first);
        self.games[1].push(second);
        if self.games[0].len() == self.next_look {
            self.next_look += 1 + (self.next_look as f64 * Self::LOOK_STEP) as usize;
            self.llr = self.look();
        }
    }

    pub fn verdict(&self) -> Verdict {
        match self.llr {
            llr if llr >= Self::LIMIT => Verdict::GainShown,
            llr if llr <= -Self::LIMIT => Verdict::RuledOut,
            _ => Verdict::Undecided,
        }
    }

    fn look(&mut self) -> f64 {
        let [first, second] = self
            .games
            .each_ref()
            .map(|games| Results::sharpest(games, self.measure));
        self.adjusted = first.is_adjusted() || second.is_adjusted();
        let copies = copies(first.identities.iter().zip(&second.identities));
        let pairs = Vec::from_iter(first.values.into_iter().zip(second.values));
        let distinct = 1.0 - copies as f64 / pairs.len() as f64;
        let [low, high] = [self.bounds.low, self.bounds.high]
            .map(|gain| distinct * self.evidence_against(&pairs, gain / 100.0));
        let llr = low.abs() - high.abs();
        // Far outside the bounds both fit about equally badly, and their ratio grows slowly.
        if high > 0.0 {
            llr.max(low - Self::HANDICAP)
        } else if low < 0.0 {
            llr.min(high + Self::HANDICAP)
        } else {
            llr
        }
    }

    /// The log-likelihood lost by supposing this gain; negative if the games show less.
    fn evidence_against(&self, pairs: &[(f64, f64)], gain: f64) -> f64 {
        let (excess, best): (&dyn Fn(f64, f64) -> f64, _) = match self.measure {
            Measure::Score => (
                &|first, second| second - (1.0 + gain) * first,
                // At least 1, so that engines that score nothing still have a range.
                pairs.iter().fold((1.0_f64, 1.0_f64), |best, pair| {
                    (best.0.max(pair.0), best.1.max(pair.1))
                }),
            ),
            Measure::Tile(_) => (&|first, second| second - first - gain, (1.0, 1.0)),
        };
        let excesses: Vec<f64> = pairs.iter().map(|p| excess(p.0, p.1)).collect();
        // An adjusted result can lie beyond what a game can give.
        let least = excesses.iter().copied().fold(excess(best.0, 0.0), f64::min);
        let most = excesses.iter().copied().fold(excess(0.0, best.1), f64::max);
        evidence_against_zero(&excesses, least, most)
    }
}

/// The log-likelihood that `values` lose under the likeliest distribution from `least` to `most`
/// whose mean is 0, with the sign of their own mean. That distribution may put weight on an end
/// that has not been seen, which keeps a run of tied games from deciding the test too soon.
fn evidence_against_zero(values: &[f64], least: f64, most: f64) -> f64 {
    // By duality, this is the largest sum of ln(1 + tilt x value): a concave function of tilt.
    const INSIDE: f64 = 1.0 - 1e-9;
    let (mut low, mut high) = (-INSIDE / most, -INSIDE / least);
    let tolerance = (high - low) * 1e-7;
    let derivatives = |tilt: f64| {
        let (mut slope, mut curve) = (0.0, 0.0);
        for value in values {
            let term = value / (1.0 + tilt * value);
            slope += term;
            curve += term * term;
        }
        (slope, curve)
    };
    let mut tilt = 0.0;
    while high - low > tolerance {
        let (slope, curve) = derivatives(tilt);
        if slope.abs() <= curve * tolerance {
            break;
        }
        *(if slope > 0.0 { &mut low } else { &mut high }) = tilt;
        let newton = tilt + slope / curve;
        let ahead = if slope > 0.0 { high } else { low };
        tilt = if low < newton && newton < high {
            newton
        } else if derivatives(ahead).0 * slope > 0.0 {
            // It rises all the way to the end of the range.
            (low, high) = (ahead, ahead);
            ahead
        } else {
            low.midpoint(high)
        };
    }
    let evidence: f64 = values.iter().map(|value| (tilt * value).ln_1p()).sum();
    evidence.copysign(tilt)
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let gain = |size: f64| match self.measure {
            Measure::Score => format!("{size}% in mean score"),
            Measure::Tile(tile) => format!("{size} points in the rate of {tile}"),
        };
        let Bounds { low, high } = self.bounds;
        match self.verdict() {
            Verdict::GainShown => write!(f, "a gain is shown: more than {}", gain(low)),
            Verdict::RuledOut => write!(f, "a gain of {} is ruled out", gain(high)),
            Verdict::Undecided => write!(f, "undecided between {low} and {}", gain(high)),
        }?;
        let (seeds, llr) = (self.games[0].len(), self.llr);
        let adjusted = if self.adjusted {
            ", adjusted for luck"
        } else {
            ""
        };
        write!(
            f,
            " (seeds: {seeds}, log-likelihood ratio: {llr:.2}{adjusted})"
        )
    }
}
