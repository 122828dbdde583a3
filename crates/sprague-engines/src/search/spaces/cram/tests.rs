use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use sprague_core::{Budget, Convention};

use super::*;
use crate::search::driver::Search;

type Cells = BTreeSet<usize>;

fn options(cells: &Cells, stride: usize) -> Vec<Cells> {
    let dominoes =
        [1, stride].into_iter().flat_map(|step| cells.iter().map(move |&at| [at, at + step]));
    dominoes.filter(|[_, far]| cells.contains(far)).map(|it| cells - &Cells::from(it)).collect()
}

fn nimber(cells: &Cells, stride: usize, known: &mut HashMap<Cells, Grundy>) -> Grundy {
    if let Some(&nimber) = known.get(cells) {
        return nimber;
    }
    let values: Vec<_> =
        options(cells, stride).iter().map(|it| nimber(it, stride, known)).collect();
    let mex = (0..).find(|value| !values.contains(value)).unwrap();
    known.insert(cells.clone(), mex);
    mex
}

/// Boards with holes, anywhere in the words: each option's parts add up to its nimber.
fn check_boards<const N: usize>(random: &mut Rng) {
    let (width, budget) = (random.usize(2..9), Budget::default());
    let (stride, rows) = (width + 1, 22 / width);
    let top = random.usize(..=64 * N / stride - rows) * stride;
    let cells: Cells = (top..top + rows * stride)
        .filter(|at| at % stride != width && random.u8(..4) > 0)
        .collect();
    let (board, known) = (cells.iter().copied().collect(), &mut HashMap::new());
    let expected = options(&cells, stride).into_iter().map(|it| nimber(&it, stride, known));
    let expected: Vec<Grundy> = expected.collect();
    let space = CramSpace::<N>::new(width, true);
    for set in InstructionSet::available() {
        let mut listed = Expansion::default();
        with_words!(set, V, evidence => space.list::<V>(evidence, board, &mut listed));
        for at in 0..listed.count {
            let [part, key] = [listed.parts[at], Bits(listed.keys[at])]
                .map(|cells| nimber(&cells.members().collect(), stride, known));
            assert_eq!(part, key, "{cells:?}, {}", set.name());
            listed.heaps[listed.options[at] as usize] ^= part;
        }
        assert_eq!(listed.heaps, expected, "{cells:?}, {}", set.name());
    }
    let mut search = Search::new(space, Convention::Normal, 1 << 16, &budget).unwrap();
    assert_eq!(search.value(&board, &budget).unwrap(), nimber(&cells, stride, known));
}

#[test]
fn every_instruction_set_lists_options_with_the_right_nimbers() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..25 {
        check_boards::<1>(random);
        check_boards::<2>(random);
        check_boards::<4>(random);
    }
}
