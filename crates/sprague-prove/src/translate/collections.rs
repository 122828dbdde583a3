//! Operations on collections.

use dashu_int::IBig;
use itertools::Itertools;
use sprague_core::{Error, Result};
use sprague_rules::language::Datum;
use sprague_rules::language::ir::Op;
use sprague_rules::language::operation::apply;

use super::{MAX_ITEMS, Need, Translator, Value};
use crate::logic::{Formula, Logic, Number, truth};
use crate::system::MAX_QUOTIENT;

const MAX_SORTED: usize = 32;
const MAX_SUMMANDS: usize = 16;

impl<'a> Value<'a> {
    pub(super) fn of(datum: Datum) -> Self {
        match datum {
            Datum::Number(number) => Self::Number(Number::of(number)),
            collection => Self::Known(collection),
        }
    }

    pub fn list(numbers: impl IntoIterator<Item = Number>) -> Self {
        Self::List(numbers.into_iter().map(Self::Number).collect())
    }

    /// The value, if it does not depend on the position and is not a long range.
    pub(super) fn constant(&self) -> Option<Datum> {
        match self {
            Self::Number(number) => number.as_constant().cloned().map(Datum::Number),
            Self::Known(datum) => Some(datum.clone()),
            Self::List(items) => {
                items.iter().map(Self::constant).collect::<Option<_>>().map(Datum::List)
            }
            Self::Range(first, last) => {
                let (first, last) = (first.as_constant()?, last.as_ref()?.as_constant()?);
                let ends = [first, last].map(|end| Datum::of(end.clone()));
                (last - first < IBig::from(MAX_ITEMS)).then(|| apply(Op::Range, &ends).ok())?
            }
            _ => None,
        }
    }

    /// The items in order, if it is known how many there are.
    pub(super) fn items(&self) -> Option<Vec<Self>> {
        match self {
            Self::List(items) => Some(items.to_vec()),
            Self::Known(datum) => {
                let items = Some(datum.items()).filter(|items| items.len() <= MAX_ITEMS)?;
                Some(items.iter().cloned().map(Self::of).collect())
            }
            Self::Range(..) => Self::Known(self.constant()?).items(),
            _ => None,
        }
    }

    fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Known(Datum::List(_)))
    }
}

impl<'a> Translator<'a> {
    fn items(&self, collection: &Value<'a>) -> Result<Vec<Value<'a>>> {
        collection.items().ok_or_else(|| self.outside("this use of a collection of unknown length"))
    }

    pub(super) fn numbers(&self, collection: &Value<'a>) -> Result<Vec<Number>> {
        self.items(collection)?.iter().map(|item| self.number(item)).collect()
    }

    pub(super) fn is_true(&mut self, value: &Value<'a>) -> Result<Formula> {
        match value {
            Value::Number(number) => Ok(self.out.logic.is_true(number)),
            Value::Known(datum) => Ok(truth(datum.is_true())),
            Value::Count(_) => {
                let is_zero = self.equal(value, &Value::Number(Number::of(0)))?;
                Ok(self.out.logic.not(is_zero))
            }
            _ => self.some_item(value, |_, _| Ok(Formula::TRUE)),
        }
    }

    pub(super) fn choose(
        &mut self,
        condition: Formula,
        (yes, no): (Value<'a>, Value<'a>),
    ) -> Result<Value<'a>> {
        if matches!(yes, Value::Number(_) | Value::Count(_)) {
            let (yes, no) = (self.number(&yes)?, self.number(&no)?);
            return Ok(Value::Number(self.out.logic.choose(condition, yes, no)));
        }
        let lists =
            yes.items().zip(no.items()).filter(|(a, b)| a.len() == b.len() && yes.is_list());
        let (yes, no) = lists.ok_or_else(|| self.outside("a choice between these collections"))?;
        let items = yes.into_iter().zip(no).map(|sides| self.choose(condition, sides));
        items.collect::<Result<_>>().map(Value::List)
    }

    fn equal(&mut self, a: &Value<'a>, b: &Value<'a>) -> Result<Formula> {
        if matches!(a, Value::Number(_) | Value::Count(_)) {
            let holds = self.arithmetic(Op::Equal, &[a.clone(), b.clone()])?;
            return self.is_true(&holds);
        }
        let conditions = match a.items().zip(b.items()) {
            Some((a, b)) if a.len() != b.len() => vec![Formula::FALSE],
            Some((a, b)) => a.iter().zip(&b).map(|(a, b)| self.equal(a, b)).try_collect()?,
            None if [a, b].iter().any(|one| matches!(one, Value::Set(_) | Value::Range(..))) => {
                vec![self.is_subset(a, b)?, self.is_subset(b, a)?]
            }
            None => return Err(self.outside("a comparison of these collections")),
        };
        Ok(self.out.logic.and(conditions))
    }

    fn contains(&mut self, collection: &Value<'a>, item: &Value<'a>) -> Result<Formula> {
        self.some_item(collection, |this, member| this.equal(item, &member))
    }

    fn is_subset(&mut self, part: &Value<'a>, whole: &Value<'a>) -> Result<Formula> {
        let strays = self.some_item(part, |this, item| {
            this.contains(whole, &item).map(|is_in| this.out.logic.not(is_in))
        })?;
        Ok(self.out.logic.not(strays))
    }

    pub(super) fn operate(&mut self, op: Op, arguments: &[Value<'a>]) -> Result<Value<'a>> {
        let holds = match (op, arguments) {
            (Op::Range | Op::From, [first, last @ ..]) => {
                let last = last.first().map(|last| self.number(last)).transpose()?;
                return Ok(Value::Range(self.number(first)?, last));
            }
            (Op::Not, [inner]) => self.is_true(inner).map(|holds| self.out.logic.not(holds))?,
            _ if let Some(known) =
                arguments.iter().map(Value::constant).collect::<Option<Vec<_>>>() =>
            {
                match apply(op, &known) {
                    Ok(result) => {
                        self.meter.spend(8 * result.weight())?;
                        return Ok(Value::of(result));
                    }
                    Err(error) if error.is_limit() => return Err(self.locate(error)),
                    // The position may never lead to the fault.
                    Err(_) if op < Op::Range => return self.arithmetic(op, arguments),
                    Err(_) if op == Op::Index => return self.on_collections(op, arguments),
                    Err(error) => return Err(self.locate(error)),
                }
            }
            (Op::Equal, [a, b]) => self.equal(a, b)?,
            (Op::In, [item, collection]) => self.contains(collection, item)?,
            _ if op < Op::Range => return self.arithmetic(op, arguments),
            _ => return self.on_collections(op, arguments),
        };
        Ok(Value::Number(self.out.logic.indicator(holds)))
    }

    fn on_collections(&mut self, op: Op, arguments: &[Value<'a>]) -> Result<Value<'a>> {
        let small = |value: &Value| value.constant().and_then(|datum| datum.small::<u8>());
        Ok(match (op, arguments) {
            (Op::List, _) => Value::List(arguments.into()),
            (Op::Set, _) => Value::Set([Value::List(arguments.into())].into()),
            (Op::ToSet | Op::Union, _) => Value::Set(arguments.into()),
            (Op::Length, [Value::Zeckendorf(of)]) => self.digit_sum(*of),
            (Op::Length, [Value::Digits(of, base)]) => self.digit_count(*of, *base),
            (Op::Index, [Value::Digits(of, base), place]) => {
                Value::Number(self.digit(*of, *base, place)?)
            }
            (Op::Length, [collection]) => Value::Number(self.length(collection)?),
            (Op::Index, [list, place]) => self.index(list, &self.number(place)?)?,
            (Op::Unpack, [list, count])
                if Some(self.items(list)?.len()) == small(count).map(usize::from) =>
            {
                list.clone()
            }
            (Op::Slice, [list, ends @ ..]) => {
                let (items, ends) = (self.items(list)?, ends.iter().map(Value::constant));
                let indices = Datum::list((0..items.len()).map(Datum::of));
                let known = [Some(indices)].into_iter().chain(ends).collect::<Option<Vec<_>>>();
                let known = known.ok_or_else(|| self.outside("a slice with variable ends"))?;
                let chosen = apply(op, &known).map_err(|error| self.locate(error))?;
                let item = |at: &Datum| items[at.small::<usize>().expect("an index")].clone();
                Value::List(chosen.items().iter().map(item).collect())
            }
            (Op::Reversed, [list]) => Value::List(self.items(list)?.into_iter().rev().collect()),
            (Op::Concatenate, [a, b])
                if self.items(a)?.len() + self.items(b)?.len() <= MAX_ITEMS =>
            {
                Value::List([self.items(a)?, self.items(b)?].concat().into())
            }
            (Op::Sorted, [list]) if self.items(list)?.len() <= MAX_SORTED => {
                let numbers = self.numbers(list)?;
                Value::list(self.out.logic.sorted(&numbers))
            }
            (Op::Take | Op::Put, [heaps, chosen, amount]) => {
                let (mut heaps, amount) = (self.numbers(heaps)?, self.number(amount)?);
                for place in self.places(chosen, heaps.len())? {
                    heaps[place] = match op {
                        Op::Take => self.out.logic.add(&heaps[place], &amount.negated()),
                        _ => amount.clone(),
                    };
                }
                Value::list(heaps)
            }
            (Op::Reductions, [heaps, chosen]) => {
                let heaps = self.numbers(heaps)?;
                let chosen = self.places(chosen, heaps.len())?.into_iter().sorted().dedup();
                Value::Reductions(heaps, chosen.collect())
            }
            (Op::Partitions, [total, count])
                if let Some(count @ 1..=MAX_SUMMANDS) = small(count).map(usize::from) =>
            {
                Value::Partitions(self.number(total)?, count)
            }
            (Op::Digits, [number, base]) if let Some(base @ 2..=MAX_QUOTIENT) = small(base) => {
                let number = self.number(number)?;
                let is_negative = self.out.logic.test(&number, Logic::is_negative);
                self.fault(is_negative, Error::input("the argument of digits is negative"));
                self.need(Need::Base(base));
                Value::Digits(self.out.logic.natural(&number), base)
            }
            (Op::Zeckendorf, [number]) => {
                let number = self.number(number)?;
                self.need(Need::Zeckendorf);
                Value::Zeckendorf(self.out.logic.natural(&number))
            }
            _ => return Err(self.outside("this function of a variable")),
        })
    }

    /// Constant indices into a list of this length.
    fn places(&self, chosen: &Value<'a>, length: usize) -> Result<Vec<usize>> {
        let chosen = chosen.constant().ok_or_else(|| self.outside("a variable choice of heaps"))?;
        let indices = Datum::list((0..length).map(Datum::of));
        let places = chosen.items().iter().map(|index| {
            let place = apply(Op::Index, &[indices.clone(), index.clone()]);
            Ok(place.map_err(|error| self.locate(error))?.small().expect("an index is small"))
        });
        places.collect()
    }

    fn index(&mut self, list: &Value<'a>, place: &Number) -> Result<Value<'a>> {
        let (items, mut choices) = (self.items(list)?, Vec::new());
        for (index, item) in (0..).zip(&items) {
            self.pay()?;
            let logic = &mut self.out.logic;
            let ways =
                [index, index - items.len() as i64].map(|at| logic.equal(place, &Number::of(at)));
            match logic.or(ways) {
                Formula::TRUE => return Ok(item.clone()),
                Formula::FALSE => {}
                is_here => choices.push((is_here, self.number(item)?)),
            }
        }
        if !matches!(items.first(), Some(Value::Number(_))) {
            return Err(self.outside("this use of an index"));
        }
        let logic = &mut self.out.logic;
        let length = items.len() as i64;
        let ends =
            [logic.less(place, &Number::of(-length)), logic.at_most(&Number::of(length), place)];
        let is_beyond = logic.or(ends);
        choices.push((is_beyond, Number::of(0)));
        self.fault(is_beyond, Error::input(format!("there is no such item among {length}")));
        Ok(Value::Number(self.out.logic.select(choices)))
    }
}
