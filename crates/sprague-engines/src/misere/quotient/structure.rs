//! The algebra of a quotient: its relations and its kernel.

use itertools::Itertools;

use super::{Element, Monoid, Word};
use crate::misere::Heap;

impl Monoid {
    /// The words that are not least positions although all their proper parts are, in order. Each
    /// equals the least position of its value, and those equations present the monoid.
    pub fn relations(&self) -> Vec<Word> {
        let mut relations = Vec::new();
        for heap in self.generators() {
            for rest in 0..self.generated_by(heap) as Element {
                if self.split_least(self.image(heap)[rest as usize]) == Some((heap, rest)) {
                    continue;
                }
                let word = [vec![heap], self.least_position(rest)].concat();
                let without = |index: usize| [&word[..index], &word[index + 1..]].concat();
                if (1..word.len()).all(|index| self.is_least(&without(index))) {
                    relations.push(word);
                }
            }
        }
        relations
    }

    fn is_least(&self, word: &[Heap]) -> bool {
        self.least_position(self.value_of_sum(word)) == word
    }

    /// The product of all the idempotents, and its multiples: a group with that identity.
    pub fn kernel(&self) -> (Element, Vec<Element>) {
        let idempotents = self.elements().filter(|&x| self.times(x, x) == x);
        let identity = idempotents.fold(Self::IDENTITY, |product, x| self.times(product, x));
        (identity, self.row(identity, self.order()).into_iter().sorted().dedup().collect())
    }
}
