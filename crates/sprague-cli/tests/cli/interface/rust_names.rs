//! A Rust program that uses what the manual and the crates' documentation have shown in a release.
//! It must go on compiling, so add to it and change nothing.

use std::time::Duration;

use sprague::{
    AnyGame, Basis, Bounds, Budget, Column, Convention, Flow, Game, GuessSettings, Moves, Natural,
    Nimber, Notation, Options, Outcome, Result, Searchable, TableEntry, expression, game,
};
use sprague_building::Vertex;
use sprague_building::process::{Plan, Process, Run, Strategy, Trials, measure};
use sprague_building::waiter_client::{self, Board, Client, Edge, Waiter};

#[test]
fn questions_about_a_position() -> Result<()> {
    let options = Options::default();
    let solution = sprague::solve(&expression("kayles(10^18) + wythoff(3, 4)")?, &options)?;
    assert_eq!((solution.outcome, solution.basis), (Outcome::N, Basis::Proved));
    assert!(solution.to_string().contains("The player to move wins"));
    assert_eq!(serde_json::to_value(&solution).unwrap()["outcome"], "N");

    let legal = sprague::moves(&expression("grundy(7)")?, &options)?;
    assert_eq!(legal.moves[0].text, "split into 1 and 6");
    let report = sprague::position_properties(&expression("exact-nim:k=2(3, 4, 5)")?, &options)?;
    let height = &report.properties[0];
    assert_eq!((height.name, height.value.clone()), ("height", Some(6u8.into())));

    let mut misere = options.clone();
    misere.convention = Convention::Misere;
    assert_eq!(sprague::solve(&expression("nim(1)")?, &misere)?.outcome, Outcome::P);
    Ok(())
}

#[test]
fn questions_about_a_game() -> Result<()> {
    let (kayles, options) = (game("kayles")?, Options::default());
    let heaps = || Natural::ZERO..=Natural::from(5u8);
    let values = sprague::values(&kayles, heaps(), &options)?.values;
    assert_eq!(values, Column::Small(vec![0, 1, 2, 3, 1, 4]));
    let summary = sprague::summary(&kayles, Natural::ZERO..=200u8.into(), &options)?;
    assert_eq!(summary.rare.unwrap().last, Some(70));
    let paths = sprague::family(&game("node-kayles")?, "path:n")?;
    let report = sprague::period(&paths, None, &options)?;
    assert_eq!(
        (report.period, report.preperiod, report.basis),
        (Some(34), Some(52), Basis::Proved)
    );

    let mut bounds = Bounds::up_to(3u8);
    let table = sprague::table(&game("wythoff")?, &bounds, &options)?;
    assert_eq!(table.entry(&[1, 1]), TableEntry::Value(2.into()));
    let check = sprague::check(&kayles, "P == (n < 2)", &bounds, &options)?;
    assert_eq!(check.counterexample, Some(vec![1u8.into()]));
    (bounds.heaps, bounds.sorted) = (Some(2), true);
    assert_eq!(sprague::count_losing(&kayles, &bounds, &options)?.count, 4u8.into());

    let mut settings = GuessSettings::default();
    settings.to = Some(200);
    let conjecture = &sprague::guess(&game("S(1,2)")?, &settings, &options)?.conjectures[0];
    assert_eq!(conjecture.claim, "grundy == n % 3");
    assert_ne!(conjecture.basis, Basis::Conjectured);
    let report = sprague::properties(&game("moore-nim:k=2")?, &Default::default(), &options)?;
    assert!(report.properties.iter().any(|it| it.name == "jm" && it.holds == Some(true)));
    Ok(())
}

#[test]
fn notation_values_and_limits() -> Result<()> {
    let notation = Notation::default();
    assert_eq!(notation.position(&notation.game("0.77")?, "(12, 7)")?.to_string(), "7 12");
    assert_eq!(notation.expression("kayles(7) + *3")?.parts().len(), 2);
    assert_eq!(Nimber::from(5) ^ Nimber::from(3), Nimber::from(6));
    assert_eq!(&Nimber::from(8) * &Nimber::from(8), Nimber::from(13));
    let budget = Budget::default().with_memory(1 << 20).with_timeout(Duration::ZERO);
    let error: sprague::Error = budget.check().unwrap_err();
    assert!(error.is_limit());
    Ok(())
}

/// Knock down one pin of a row; the bits are the pins that stand.
struct Pins;

impl Game for Pins {
    type Position = u64;

    fn moves(&self, &pins: &u64, moves: &mut Moves<'_, u64>) -> Flow {
        for pin in (0..64).filter(|pin| pins >> pin & 1 == 1) {
            moves.to(pins ^ 1 << pin, || format!("hit {pin}"))?;
        }
        Ok(())
    }
}

impl Searchable<1> for Pins {
    fn key(&self, &pins: &u64) -> [u64; 1] {
        [pins.count_ones().into()]
    }

    fn components(&self, &pins: &u64, visit: impl FnMut(u64)) {
        (0..64).map(|pin| pins & 1 << pin).filter(|&part| part != 0).for_each(visit);
    }
}

#[test]
fn a_game_of_ones_own() -> Result<()> {
    let solution = sprague::solve(&AnyGame::new(Pins).at::<Pins>(4).into(), &Default::default())?;
    assert_eq!((solution.winning_moves.len(), &*solution.winning_moves[0].to), (1, "0"));
    let row = AnyGame::searched(Pins).at::<Pins>(0b10101);
    assert_eq!(sprague::solve(&row.into(), &Default::default())?.grundy, Some(1.into()));
    Ok(())
}

/// Joins the offered vertex to the other of two.
struct Join(bool);

impl Strategy for Join {
    fn choose(&mut self, offered: &[Vertex], chosen: &mut Vec<Vertex>) -> Result<()> {
        chosen.push(1 - offered[0]);
        self.0 = true;
        Ok(())
    }

    fn finished(&mut self) -> Result<Option<Vec<Vertex>>> {
        Ok(self.0.then(Vec::new))
    }

    fn measures(&self) -> Vec<(String, f64)> {
        vec![("joined".into(), f64::from(self.0))]
    }
}

#[test]
fn a_strategy_of_ones_own() -> Result<()> {
    let plan = Plan::new("join", |_process, _seed, _budget| Ok(Box::new(Join(false))));
    let (process, trials) = (Process::read("min-degree:k=1", 2, 1, 2)?, Trials::default());
    assert_eq!((process.n(), measure(&process, &plan, &trials)?.rounds_per_n), (2, 0.5));
    let mut run = Run::new(&process, &plan, &trials, 0)?;
    run.advance(5)?;
    assert_eq!(run.rounds(), 1);
    Ok(())
}

/// Offers the first edges that are free, and keeps the first that is offered.
struct First;

impl Waiter for First {
    fn name(&self) -> &str {
        "first"
    }

    fn offer(&mut self, board: &Board) -> Result<Vec<Edge>> {
        Ok(board.free_edges().take(2).collect())
    }
}

impl Client for First {
    fn name(&self) -> &str {
        "first"
    }

    fn keep(&mut self, _board: &Board, offer: &[Edge]) -> Result<Edge> {
        Ok(offer[0])
    }
}

#[test]
fn players_of_ones_own() -> Result<()> {
    let game = waiter_client::Game::new(sprague_building::Hypergraph::read("path:2", 2)?, 4, 2)?;
    let mut board = Board::new(&game, &Budget::default())?;
    while !board.is_over() {
        let offer = First.offer(&board)?;
        board.play(&offer, First.keep(&board, &offer)?)?;
    }
    assert_eq!(board.copies(), 3);
    Ok(())
}
