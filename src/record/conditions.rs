//! What games were played under, and how two such sets of conditions differ.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{VERSION, milliseconds};
use crate::{game::Game, protocol::Limits};

/// The rules that all games of a file share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub version: u32,
    /// The share of 4s among random placements, in percent.
    pub four_chance: f64,
    /// The tile at which a game stops.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<u32>,
    /// The SHA-256 of the boards that games start from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub positions: Option<String>,
    /// Whether engines place the tiles.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub duel: bool,
}

/// Whole games at the usual odds.
impl Default for Setup {
    fn default() -> Self {
        Self {
            version: VERSION,
            four_chance: Game::FOUR_CHANCE,
            target: None,
            positions: None,
            duel: false,
        }
    }
}

impl Setup {
    /// Names what differs, as in `four_chance was 10.0 and is now 50.0`.
    pub fn difference(&self, now: &Self) -> Option<String> {
        difference(self, now)
    }
}

/// All that decides how an engine plays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub name: String,
    /// The program and its arguments.
    pub command: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dir: Option<String>,
    /// What the engine gave as its `id name`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Values by lower-case option name.
    pub options: BTreeMap<String, String>,
    pub limits: StoredLimits,
    /// The SHA-256 of each file that the command or an option names.
    pub files: BTreeMap<String, String>,
}

impl Conditions {
    /// Names what differs, as in `limits.depth was 2 and is now 3`.
    pub fn difference(&self, now: &Self) -> Option<String> {
        difference(self, now)
    }
}

/// An engine's limits. Times are in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredLimits {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub movetime: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inc: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
}

impl From<&Limits> for StoredLimits {
    fn from(limits: &Limits) -> Self {
        Self {
            movetime: limits.movetime.map(milliseconds),
            time: limits.clock.map(|clock| milliseconds(clock.time)),
            inc: limits.clock.map(|clock| milliseconds(clock.increment)),
            depth: limits.depth,
            nodes: limits.nodes,
        }
    }
}

/// Compares the stored forms, so that no field can be forgotten.
fn difference<T: Serialize>(was: &T, now: &T) -> Option<String> {
    let [was, now] = [was, now].map(|value| {
        let mut fields = BTreeMap::new();
        let value = serde_json::to_value(value).expect("conditions are plain data");
        flatten(String::new(), value, &mut fields);
        fields
    });
    let shown = |value: Option<&Value>| value.map_or("not set".into(), Value::to_string);
    let paths: BTreeSet<_> = was.keys().chain(now.keys()).collect();
    let changes: Vec<_> = paths
        .into_iter()
        .filter(|&path| was.get(path) != now.get(path))
        .map(|path| {
            let (was, now) = (shown(was.get(path)), shown(now.get(path)));
            format!("{path} was {was} and is now {now}")
        })
        .collect();
    (!changes.is_empty()).then(|| changes.join("; "))
}

fn flatten(path: String, value: Value, fields: &mut BTreeMap<String, Value>) {
    if let Value::Object(members) = value {
        let dot = if path.is_empty() { "" } else { "." };
        for (key, member) in members {
            flatten(format!("{path}{dot}{key}"), member, fields);
        }
    } else {
        fields.insert(path, value);
    }
}
