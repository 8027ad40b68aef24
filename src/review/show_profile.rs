//! The findings on many games, as text and as the parts of a page.

use serde_json::{Value, json};

use super::{
    profile::{Findings, HabitFigures, ROOM},
    show::{grid, percent},
};
use crate::report::{
    stats::SlideFigures,
    tables::{SLIDE_COLUMNS, slide_cells},
    text::{self, Table, counted, grouped, printable, with_interval},
};

impl Findings {
    pub fn text(&self, name: &str) -> String {
        let mut text = text::render(&self.tables(name));
        if !self.habits.is_empty() {
            text += "\nHabits, the dearest first\n";
        }
        for (rank, habit) in (1..).zip(&self.habits) {
            let [cost, example] = habit.sentences();
            text += &format!(
                "\n{rank}. {}.\n   {cost}\n   {example}\n{}",
                habit.habit.in_words(),
                grid(habit.example.board)
            );
        }
        for sentence in self.forfeit_sentences() {
            text += &format!(
                "\n{}\n",
                Vec::from_iter(sentence.lines().map(printable)).join("\n    ")
            );
        }
        text
    }

    pub fn page_data(&self, name: &str) -> Value {
        let habits = self.habits.iter().map(|habit| {
            json!({"title": habit.habit.in_words(), "sentences": habit.sentences(), "cells": habit.example.board.exponents()})
        });
        json!({"tables": self.tables(name), "habits": Vec::from_iter(habits), "forfeits": self.forfeit_sentences()})
    }

    fn tables(&self, name: &str) -> Vec<Table> {
        let row = |label: String, figures: &SlideFigures| {
            Vec::from_iter(
                [label, grouped(figures.choices as f64)]
                    .into_iter()
                    .chain(slide_cells(figures)),
            )
        };
        let header = |first| [first, "Moves"].into_iter().chain(SLIDE_COLUMNS);
        let stages = self.by_stage.iter().map(|(&tile, figures)| {
            row(
                if tile > 64 {
                    tile.to_string()
                } else {
                    "up to 64".into()
                },
                figures,
            )
        });
        let rooms = self.by_empty_cells.iter().map(|(least, figures)| {
            let next = ROOM.iter().find(|&next| next > least);
            row(
                next.map_or(format!("{least} or more"), |next| {
                    format!("{least} to {}", next - 1)
                }),
                figures,
            )
        });
        let title = format!(
            "{name}: {}, by stage, with 95% intervals",
            counted(self.games, "game")
        );
        let notes = [
            "Only moves with a choice count. Lapse is 0% for the judge's own slides and 100% for random ones.",
            "The judge does not search, so it is no fair critic of an engine that often reaches 16384.",
        ];
        vec![
            Table::new(
                title,
                header("Largest tile"),
                self.overall
                    .iter()
                    .map(|all| row("any".into(), all))
                    .chain(stages),
            ),
            Table::new("By how crowded the board is", header("Empty cells"), rooms)
                .with_notes(notes),
        ]
    }

    fn forfeit_sentences(&self) -> Vec<String> {
        let sentence = |kind: &super::profile::Forfeits| {
            format!(
                "{} forfeited by {}. The first: {}",
                counted(kind.games, "game"),
                kind.end,
                kind.cause
            )
        };
        self.forfeits.iter().map(sentence).collect()
    }
}

impl HabitFigures {
    /// Its cost, and its example.
    fn sentences(&self) -> [String; 2] {
        let (example, cost) = (self.example, with_interval(self.risk_per_1000, percent));
        [
            format!(
                "{}, which gave away {cost} per 1,000 moves: {:.0}% of all the risk given away.",
                counted(self.slides as usize, "slide"),
                100.0 * self.share
            ),
            format!(
                "Here {} added {} to the risk of losing; {} was best.",
                example.slide,
                percent(example.added_risk()),
                example.best()
            ),
        ]
    }
}
