//! The marks or the numbers on the vertices of a graph, as a mask for each of their bits.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use sprague_rules::language::ir::{Kind, Op};

use super::Packer;
use super::graphs::Graph;
use super::loops::Order;
use super::value::Val;
use super::wide::{Logic, Wide};
use crate::emitter::Number;

impl<'a> Packer<'a> {
    /// The vertices that are named, after exiting if the graph lacks one.
    fn present(&mut self, graph: &Graph, vertices: &Val<'a>) -> Option<Wide> {
        let mask = self.set(vertices)?;
        let bits = self.exact(&mask);
        self.fault_unless_within(&bits, &graph.vertices);
        Some(self.resized(&bits, self.vertex_words()))
    }

    /// Exits if one of these vertices may have a negative label.
    fn fault_at_strays(&mut self, graph: &Graph, vertices: &[Value]) {
        if let Some(strays) = graph.strays {
            let any = self.any(vertices);
            let common = self.ins().band(any, strays);
            self.fault_when(common);
        }
    }

    /// The digit on the one vertex of a mask.
    fn digit_on(&mut self, labels: &[Wide], vertex: &[Value]) -> Number {
        let mut value = self.base.constant(0);
        for (bit, mask) in labels.iter().enumerate() {
            let (has_bit, bit) = (self.meet(mask, vertex), self.base.constant(1 << bit));
            let bit = self.kept_if(has_bit, &[bit])[0];
            value = self.ins().bor(value, bit);
        }
        Number { value, low: 0, high: (1 << labels.len()) - 1 }
    }

    /// The vertices that carry a digit, which may be any word.
    fn carrying(&mut self, graph: &Graph, digit: Value) -> Wide {
        let fits = self.test(IntCC::UnsignedLessThan, digit, 1 << graph.labels.len()).value;
        let mut all = self.kept_if(fits, &graph.vertices);
        for (bit, mask) in graph.labels.iter().enumerate() {
            let has_bit = self.ins().band_imm_u(digit, 1i64 << bit);
            let wanted = self.kept_if(has_bit, &graph.vertices);
            let differing = self.logic(Logic::Xor, mask, &wanted);
            all = self.logic(Logic::Without, &all, &differing);
        }
        all
    }

    /// Puts a digit on some vertices. A negative one is held as 0, and its vertices join the strays.
    fn label(&mut self, graph: &mut Graph, vertices: &[Value], mut digit: Number) -> Option<()> {
        if digit.low < 0 {
            let (any, sign) = (self.any(vertices), self.ins().ushr_imm_u(digit.value, 63));
            let (is_stray, zero) = (self.kept_if(sign, &[any])[0], self.base.exactly(0));
            graph.strays = self.either_flag(graph.strays, Some(is_stray));
            digit = self.base.binary(Op::Max, digit, zero)?;
        }
        let digit = self.at_most(digit, (1 << graph.labels.len()) - 1).value;
        for (bit, mask) in graph.labels.iter_mut().enumerate() {
            let has_bit = self.ins().band_imm_u(digit, 1i64 << bit);
            let (others, own) =
                (self.logic(Logic::Without, mask, vertices), self.kept_if(has_bit, vertices));
            *mask = self.logic(Logic::Or, &others, &own);
        }
        Some(())
    }

    fn lowered(&mut self, graph: Graph, chosen: &Val<'a>, amount: Number) -> Option<Graph> {
        let (strays, words) =
            (graph.strays.unwrap_or_else(|| self.base.constant(0)), self.vertex_words());
        let state = self.variables(&[graph.labels.concat(), vec![strays]].concat());
        let current = |this: &mut Self| {
            let mut all = this.current(&state);
            let strays = all.pop();
            Graph {
                labels: all.chunks(words).map(<[Value]>::to_vec).collect(),
                strays,
                ..graph.clone()
            }
        };
        self.each(chosen, Order::Counted, &mut |this, vertex| {
            let mut graph = current(this);
            let vertex = this.present(&graph, &vertex)?;
            if amount.low < 0 {
                // A negative label might rise again.
                this.fault_at_strays(&graph, &vertex);
            }
            let old = this.digit_on(&graph.labels, &vertex);
            let new = this.base.binary(Op::Subtract, old, amount)?;
            this.label(&mut graph, &vertex, new)?;
            this.define(&state, &[graph.labels.concat(), vec![graph.strays?]].concat());
            Some(())
        })?;
        Some(current(self))
    }

    pub(super) fn on_labels(
        &mut self,
        op: Op,
        mut graph: Graph,
        rest: &[Val<'a>],
    ) -> Option<Val<'a>> {
        let Kind::Labelled { has_marks, .. } = graph.kind else { return None };
        if let (Op::TakeLabel, [chosen, amount]) = (op, rest) {
            let amount = self.number(amount)?;
            return self.lowered(graph, chosen, amount).map(Val::Graph);
        }
        if !matches!(op, Op::LabelAt | Op::PutLabel) {
            graph.strays.take().inspect(|&strays| self.fault_when(strays));
        }
        Some(match (op, rest) {
            (Op::LabelAt, [vertex]) => {
                let vertex = self.present(&graph, vertex)?;
                self.fault_at_strays(&graph, &vertex);
                let digit = self.digit_on(&graph.labels, &vertex);
                if has_marks { Val::Letter(digit.value) } else { Val::Number(digit) }
            }
            (Op::VerticesMarked, [labels]) => {
                let none = self.zeros(self.vertex_words());
                let all = self.variables(&none);
                self.each(labels, Order::Any, &mut |this, label| {
                    let digit =
                        if has_marks { this.digit_of(&label)? } else { this.number(&label)?.value };
                    let (earlier, more) = (this.current(&all), this.carrying(&graph, digit));
                    let both = this.logic(Logic::Or, &earlier, &more);
                    this.define(&all, &both);
                    Some(())
                })?;
                Val::Set(self.current(&all).into())
            }
            (Op::VertexGroup, [_]) => {
                let vertex = self.named(&graph, rest)?;
                let digit = self.digit_on(&graph.labels, &vertex).value;
                let alike = self.carrying(&graph, digit);
                Val::Set(self.flood(&graph, &vertex, &alike)?.into())
            }
            (Op::PutLabel | Op::PutVertexMark, [vertices, label]) => {
                let vertices = self.present(&graph, vertices)?;
                self.fault_at_strays(&graph, &vertices);
                let digit = if has_marks {
                    let digit = Number::any(self.digit_of(label)?);
                    self.at_most(digit, u32::MAX.into())
                } else {
                    self.number(label)?
                };
                self.label(&mut graph, &vertices, digit)?;
                Val::Graph(graph)
            }
            _ => return None,
        })
    }
}
