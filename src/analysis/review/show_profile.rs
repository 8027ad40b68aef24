//! The findings on many games, as text and as the parts of a page.

use serde_json::{Value, json};

use super::{profile::Findings, profile::Forfeits, profile::HabitFigures, show::percent};
use crate::notation::words::{counted, drawn, indented, printable};

/// A habit with a smaller share of the harm is not worth a reader's time.
const LEAST_SHARE: f64 = 0.05;

impl Findings {
    pub fn text(&self, name: &str) -> String {
        let mut text = printable(&self.title(name)) + "\n";
        for sentence in self.forfeit_sentences() {
            text += &format!("\n{}\n", indented(&sentence));
        }
        for (rank, habit) in (1..).zip(self.dear_habits()) {
            let [cost, example] = habit.sentences();
            text += &format!(
                "\n{rank}. {}.\n   {cost}\n   {example}\n{}",
                habit.habit.advice(),
                drawn(habit.example.board)
            );
        }
        text
    }

    pub fn page_data(&self, name: &str) -> Value {
        let habits = self.dear_habits().map(|habit| {
            json!({"title": habit.habit.advice(), "sentences": habit.sentences(), "cells": habit.example.board.exponents(), "columns": habit.example.board.size().columns()})
        });
        json!({"title": self.title(name), "habits": Vec::from_iter(habits), "forfeits": self.forfeit_sentences()})
    }

    fn dear_habits(&self) -> impl Iterator<Item = &HabitFigures> {
        self.habits
            .iter()
            .filter(|habit| habit.share >= LEAST_SHARE)
    }

    fn title(&self, name: &str) -> String {
        let games = counted(self.games, "game");
        match self.habits.is_empty() && self.forfeits.is_empty() {
            true => format!("{name}, in {games}: no habit to mend shows without a search"),
            false => format!("{name}, in {games}: what to mend, the dearest first"),
        }
    }

    fn forfeit_sentences(&self) -> Vec<String> {
        let sentence = |Forfeits { end, games, cause }: &Forfeits| {
            let games = counted(*games, "game");
            format!("{games} forfeited by {end}. The first: {cause}")
        };
        self.forfeits.iter().map(sentence).collect()
    }
}

impl HabitFigures {
    /// Its cost, and its example.
    fn sentences(&self) -> [String; 2] {
        let example = self.example;
        [
            format!(
                "{}: {}, and {:.0}% of the harm.",
                self.habit.in_words(),
                counted(self.slides as usize, "mistake"),
                100.0 * self.share
            ),
            format!(
                "Here {} added {} to the risk of losing{}; {} was best.",
                example.slide,
                percent(example.added_risk()),
                example.gauge.within(),
                example.best()
            ),
        ]
    }
}
