use super::*;
use crate::engine::eval::network::Scratch;
use crate::engine::solve::Crisis;
use crate::game::Nibbles;
use layer::State;

fn grown(plan: &mut Plan, boards: usize) {
    while plan.solved() < boards {
        plan.round(boards - plan.solved());
    }
}

fn plan_of(boards: usize) -> Plan {
    let mut plan = Plan::new(&KINDS[1], Network::usual().unwrap());
    grown(&mut plan, boards);
    plan
}

#[test]
fn each_plan_starts_in_its_first_stage_with_the_walls_in_order() {
    for kind in &KINDS {
        let crisis = Crisis::of(Nibbles::unpack(kind.start())).unwrap();
        assert!(crisis.goal == kind.goal && crisis.is_in_order());
        assert!(kind.number_of(kind.start()) < kinds::LATE);
    }
}

#[test]
fn a_solved_board_is_worth_the_mean_of_its_best_replies() {
    let (plan, nibbles, scratch) = (plan_of(5000), Nibbles::usual(), &mut Scratch::default());
    assert_eq!(plan.solved(), 5000);
    for layer in &plan.layers {
        for place in (0..layer.boards.len()).filter(|&place| layer.states[place] == State::Solved) {
            let (board, mut mean) = (Nibbles::unpack(layer.boards[place]), 0.0);
            for (placement, chance) in board.placements() {
                let placed = Nibbles::pack(board.place(placement).unwrap().into());
                let risks = plan.risks(scratch, placed);
                assert!(
                    nibbles
                        .slides(placed)
                        .iter()
                        .zip(risks)
                        .all(|(slide, risk)| slide.0 != placed || risk == 1.0)
                );
                mean += chance * f64::from(risks.into_iter().fold(1.0, f32::min));
            }
            assert!((mean - f64::from(layer.risks[place])).abs() < 1e-5);
        }
    }
}

#[test]
fn a_plan_is_the_same_on_any_number_of_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap()
            .install(|| choice::choose(&mut plan_of(3000), 1000))
    });
    assert!((900..=1000).contains(&one.len()) && one == three);
}

#[test]
fn a_saved_run_comes_back_with_its_values_and_only_for_its_own_order() {
    let order = Order {
        boards: 20_000,
        keep: 100,
        games: 2,
    };
    let network = Network::usual().unwrap();
    let (mut solver, mut work) = (Solver::new(order, Arc::clone(&network)), Vec::new());
    while solver.parts.is_empty() || solver.plan.as_ref().is_none_or(|plan| plan.solved() < 2000) {
        solver.step().unwrap();
    }
    solver.save(&mut work).unwrap();
    let resume = |order, work| Solver::resume(order, Arc::clone(&network), work);
    let resumed = resume(order, &work).unwrap();
    let state = |solver: &Solver| {
        (
            solver.parts.clone(),
            solver.done(),
            check::believed(solver.plan.as_ref().unwrap()),
        )
    };
    assert_eq!(state(&resumed), state(&solver));
    let other = resume(Order { games: 3, ..order }, &work);
    assert!(
        other
            .err()
            .unwrap()
            .to_string()
            .contains("--boards 0.02 --keep 0.0001 --games 2")
    );
    assert!(resume(order, &work[..work.len() - 1]).is_err());
}
