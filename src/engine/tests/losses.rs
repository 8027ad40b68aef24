//! Games that are lost, or about to be.

use super::*;

#[test]
fn a_proved_loss_is_true_and_a_later_one_is_preferred() {
    fn longest_life(board: Board, limit: u32) -> u32 {
        let afters = board
            .legal_slides()
            .filter(|_| limit > 0)
            .map(|slide| board.slide(slide).unwrap().0);
        afters
            .flat_map(placements)
            .map(|(_, placed)| 1 + longest_life(placed, limit - 1))
            .max()
            .unwrap_or(0)
    }
    for evaluator in EVALUATORS {
        let mut engine = engine_with(&[("Evaluator", evaluator), ("MultiPV", "4")]);
        let mut proved = 0;
        for board in crowded(9).take(400) {
            let lines = engine.search(board, &Limits::depth(3)).lines;
            assert!(
                lines.is_sorted_by_key(|line| std::cmp::Reverse(line.loss_in.unwrap_or(u32::MAX))),
                "{board}"
            );
            assert!(
                lines.is_sorted_by(|a, b| a.value >= b.value),
                "{board}: {lines:?}"
            );
            if let Some(most) = lines
                .iter()
                .map(|line| line.loss_in)
                .collect::<Option<Vec<_>>>()
            {
                assert_eq!(
                    most.into_iter().max(),
                    Some(longest_life(board, 4)),
                    "{board}"
                );
                proved += 1;
            }
        }
        assert!(proved >= 10, "{proved}");
    }
}

#[test]
fn no_limit_slides_into_a_dead_end_while_another_slide_lives() {
    let is_dead_end = |board: Board, slide| {
        placements(board.slide(slide).unwrap().0).all(|(_, placed)| placed.is_over())
    };
    let traps = boards(10).filter(|&board| {
        let ends = Vec::from_iter(board.legal_slides().map(|slide| is_dead_end(board, slide)));
        ends.contains(&true) && ends.contains(&false)
    });
    let traps = Vec::from_iter(
        [board("16 4 8 8/32 2 16 2/2 32 8 32/64 2 2048 16")]
            .into_iter()
            .chain(traps.take(150)),
    );
    let clock = Some(Clock {
        time: Duration::from_secs(1),
        increment: Duration::ZERO,
    });
    for (evaluator, spawner) in EVALUATORS
        .into_iter()
        .flat_map(|evaluator| SPAWNERS.map(|spawner| (evaluator, spawner)))
    {
        let mut engine = engine_with(&[("Evaluator", evaluator), ("Spawner", spawner)]);
        for limits in [
            Limits::depth(1),
            Limits::depth(2),
            Limits::depth(3),
            Limits::nodes(1),
            Limits::nodes(60),
            Limits {
                clock,
                ..Limits::default()
            },
        ] {
            for &board in &traps {
                let Some(Move::Slide(slide)) = engine.search(board, &limits).best_move() else {
                    panic!("{board}")
                };
                assert!(
                    !is_dead_end(board, slide),
                    "{evaluator} {spawner} {limits:?} {board}"
                );
            }
        }
    }
    let last = *Engine::new().evaluate(traps[0]).last().unwrap();
    assert!(
        last.loss_in == Some(1) && last.risk.unwrap() > 0.99,
        "{last:?}"
    );
}

#[test]
fn a_dead_end_follows_the_odds_of_a_four() {
    // After left, only a 4 can save the game.
    let limits = Limits {
        searchmoves: vec![Move::Slide(Direction::Left)],
        ..Limits::depth(1)
    };
    let board = board("0 8 16 4/64 128 256 512/8 16 32 64/128 256 512 1024");
    let losses = ["0", "10"].map(|odds| {
        engine_with(&[("FourChance", odds)])
            .search(board, &limits)
            .lines()[0]
            .loss_in
    });
    assert_eq!(losses, [Some(1), None]);
}

#[test]
fn a_slide_that_is_proved_lost_gives_way_to_one_that_lasts_longer() {
    let board = board("128 32 8 8/1024 8 1024 64/512 16 4 64/2048 256 16 32");
    let line = Engine::new().search(board, &Limits::depth(2)).lines()[0];
    assert!(
        line.first_move != Move::Slide(Direction::Up) && line.loss_in.is_none(),
        "{line:?}"
    );
}
