//! The derivative of each of GLSL's operations.

use std::f32::consts::LN_2;

use passflow_core::Result;
use spirv::{GLOp, Op};

use crate::shader::editor::Editor;
use crate::shader::faulty;

/// Stands for zero where a root's derivative would divide by that.
const TINY: f32 = 1e-18;

/// An operand, and its tangent unless that is zero.
type Input = (u32, Option<u32>);

/// Whether the same operation on its operands' tangents gives its own.
pub(super) fn is_linear(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Load | Store
            | AccessChain
            | Phi
            | Select
            | CopyObject
            | FNegate
            | FAdd
            | FSub
            | Transpose
            | CompositeConstruct
            | CompositeExtract
            | CompositeInsert
            | VectorShuffle
            | VectorExtractDynamic
    )
}

/// Writes the tangent of one instruction, which has just been written itself.
pub(super) struct Rules<'a, 'm> {
    editor: &'a mut Editor<'m>,
    op: Op,
    operands: &'a [u32],
    /// The type of its result, which is that of the values that the methods give.
    kind: u32,
}

impl<'a, 'm> Rules<'a, 'm> {
    pub fn new(editor: &'a mut Editor<'m>, op: Op, operands: &'a [u32]) -> Self {
        Self { editor, op, operands, kind: operands[0] }
    }

    /// The first of the `inputs` is of the type `input_kind`.
    pub fn tangent(mut self, inputs: &[Input], input_kind: u32) -> Result<u32> {
        let function = (self.op == Op::ExtInst).then(|| GLOp::from_u32(self.operands[3])).flatten();
        let mut terms = Vec::new();
        for (at, &(_, tangent)) in inputs.iter().enumerate() {
            let Some(tangent) = tangent else { continue };
            let values = Vec::from_iter(inputs.iter().map(|it| it.0));
            let term = match function {
                Some(function) => self.of_function(function, &values, at, tangent, input_kind),
                None => self.of_operator(&values, at, tangent),
            };
            terms.push(term.ok_or_else(|| {
                let name = function.map_or(format!("{:?}", self.op), |it| format!("{it:?}"));
                faulty(format!("an energy uses `{name}`, which cannot be differentiated"))
                    .help("write `stress` instead")
            })?);
        }
        Ok(terms[1..].iter().fold(terms[0], |sum, &it| self.add(sum, it)))
    }

    /// The part that comes of the operand `at`, whose tangent is `d`.
    fn of_operator(&mut self, x: &[u32], at: usize, d: u32) -> Option<u32> {
        use Op::*;
        Some(match (self.op, at) {
            (
                FMul | VectorTimesScalar | MatrixTimesScalar | VectorTimesMatrix
                | MatrixTimesVector | MatrixTimesMatrix | OuterProduct | Dot,
                _,
            ) => self.with_operand(x.len() - at, d),
            (FDiv, 0) => self.divide(d, x[1]),
            (FDiv, _) => {
                let quotient = self.divide(self.operands[1], x[1]);
                let factor = self.emit(FNegate, &[quotient]);
                self.multiply(factor, d)
            }
            _ => return None,
        })
    }

    fn of_function(
        &mut self,
        function: GLOp,
        x: &[u32],
        at: usize,
        d: u32,
        input_kind: u32,
    ) -> Option<u32> {
        use GLOp::*;
        let y = self.operands[1];
        Some(match function {
            Cross | Radians | Degrees => self.with_operand(x.len() - at, d),
            FMin | FMax | FClamp => self.if_chosen(x, at, d),
            Length | Distance => {
                let sign = self.number(if at == 0 { 1.0 } else { -1.0 });
                let from = x[1..]
                    .iter()
                    .fold(x[0], |a, &b| self.editor.emit(Op::FSub, input_kind, &[a, b]));
                let op = if input_kind == self.kind { Op::FMul } else { Op::Dot };
                let (along, length) = (self.emit(op, &[from, d]), self.at_least_tiny(y));
                let factor = self.divide(sign, length);
                self.multiply(factor, along)
            }
            Normalize => {
                let float = *self.editor.parts(self.kind).first()?;
                let [along, length] =
                    [[y, d], [y, x[0]]].map(|it| self.editor.emit(Op::Dot, float, &it));
                let radial = self.emit(Op::VectorTimesScalar, &[y, along]);
                let (across, length) = (self.emit(Op::FSub, &[d, radial]), self.splat(length));
                self.divide(across, length)
            }
            Determinant => {
                let columns = (0..).zip(self.editor.parts(input_kind));
                let terms = Vec::from_iter(columns.map(|(index, kind)| {
                    let column = self.editor.emit(Op::CompositeExtract, kind, &[d, index]);
                    let changed =
                        self.editor.emit(Op::CompositeInsert, input_kind, &[column, x[0], index]);
                    self.call(Determinant, &[changed])
                }));
                terms.into_iter().reduce(|a, b| self.add(a, b))?
            }
            MatrixInverse => {
                let product =
                    [d, y].into_iter().fold(y, |a, b| self.emit(Op::MatrixTimesMatrix, &[a, b]));
                let float = self.editor.declare_type(Op::TypeFloat, &[32]);
                let minus = self.editor.declare(Op::Constant, &[float], &[(-1.0_f32).to_bits()]);
                self.emit(Op::MatrixTimesScalar, &[product, minus])
            }
            _ => {
                let slope = self.slope(function, x, at)?;
                self.multiply(slope, d)
            }
        })
    }

    /// Of a function that acts on each component, by its operand `at`.
    fn slope(&mut self, function: GLOp, x: &[u32], at: usize) -> Option<u32> {
        use GLOp::*;
        let (y, one) = (self.operands[1], self.number(1.0));
        Some(match (function, at) {
            (Floor | Ceil | Round | RoundEven | Trunc | FSign | Step, _) => self.number(0.0),
            (Fract, _) | (Fma, 2) => one,
            (Fma, _) => x[1 - at],
            (FAbs, _) => self.call(FSign, x),
            (FMix, 0) => self.emit(Op::FSub, &[one, x[2]]),
            (FMix, 1) => x[2],
            (FMix, _) => self.emit(Op::FSub, &[x[1], x[0]]),
            (Sqrt, _) => {
                let (half, root) = (self.number(0.5), self.at_least_tiny(y));
                self.divide(half, root)
            }
            (InverseSqrt, _) => {
                let quotient = self.divide(y, x[0]);
                self.scale(-0.5, quotient)
            }
            (Exp, _) => y,
            (Exp2, _) => self.scale(LN_2, y),
            (Log | Log2, _) => {
                // Where the logarithm is not defined, neither is its slope.
                let (unit, undefined) = (
                    self.number(if function == Log { 1.0 } else { 1.0 / LN_2 }),
                    self.scale(0.0, y),
                );
                let unit = self.add(unit, undefined);
                self.divide(unit, x[0])
            }
            (Pow, 0) => {
                let lower = self.emit(Op::FSub, &[x[1], one]);
                let power = self.call(Pow, &[x[0], lower]);
                self.multiply(x[1], power)
            }
            (Pow, _) => {
                let logarithm = self.call(Log, &x[..1]);
                self.multiply(y, logarithm)
            }
            (Sin, _) => self.call(Cos, x),
            (Cos, _) => {
                let sine = self.call(Sin, x);
                self.scale(-1.0, sine)
            }
            (Sinh, _) => self.call(Cosh, x),
            (Cosh, _) => self.call(Sinh, x),
            (Tan, _) => self.one_and_square(Op::FAdd, y),
            (Tanh, _) => self.one_and_square(Op::FSub, y),
            (Atan, _) => {
                let sum = self.one_and_square(Op::FAdd, x[0]);
                self.divide(one, sum)
            }
            (Asin | Acos, _) => {
                let difference = self.one_and_square(Op::FSub, x[0]);
                let difference = self.at_least_tiny(difference);
                let slope = self.call(InverseSqrt, &[difference]);
                self.scale(if function == Asin { 1.0 } else { -1.0 }, slope)
            }
            _ => return None,
        })
    }

    /// `d` where the result is the operand `at`, and none before that.
    fn if_chosen(&mut self, x: &[u32], at: usize, d: u32) -> u32 {
        let (mut flags, zero) = (self.editor.declare_type(Op::TypeBool, &[]), self.number(0.0));
        if let count @ 2.. = self.editor.parts(self.kind).len() {
            flags = self.editor.declare_type(Op::TypeVector, &[flags, count as u32]);
        }
        (0..=at).rev().fold(zero, |otherwise, index| {
            let is_chosen = self.editor.emit(Op::FOrdEqual, flags, &[self.operands[1], x[index]]);
            self.emit(Op::Select, &[is_chosen, if index == at { d } else { zero }, otherwise])
        })
    }

    /// The instruction again, with another `value` for the operand that is so far `from_end`.
    fn with_operand(&mut self, from_end: usize, value: u32) -> u32 {
        let mut operands = self.operands[2..].to_vec();
        operands[self.operands.len() - 2 - from_end] = value;
        self.emit(self.op, &operands)
    }

    fn add(&mut self, a: u32, b: u32) -> u32 {
        if self.editor.definition(self.kind).0 != Op::TypeMatrix {
            return self.emit(Op::FAdd, &[a, b]);
        }
        let columns =
            Vec::from_iter((0..).zip(self.editor.parts(self.kind)).map(|(index, kind)| {
                let both =
                    [a, b].map(|it| self.editor.emit(Op::CompositeExtract, kind, &[it, index]));
                self.editor.emit(Op::FAdd, kind, &both)
            }));
        self.emit(Op::CompositeConstruct, &columns)
    }

    fn one_and_square(&mut self, op: Op, x: u32) -> u32 {
        let operands = [self.number(1.0), self.multiply(x, x)];
        self.emit(op, &operands)
    }

    fn at_least_tiny(&mut self, x: u32) -> u32 {
        let tiny = self.number(TINY);
        self.call(GLOp::FMax, &[x, tiny])
    }

    fn scale(&mut self, factor: f32, x: u32) -> u32 {
        let factor = self.number(factor);
        self.multiply(factor, x)
    }

    fn multiply(&mut self, a: u32, b: u32) -> u32 {
        self.emit(Op::FMul, &[a, b])
    }

    fn divide(&mut self, a: u32, b: u32) -> u32 {
        self.emit(Op::FDiv, &[a, b])
    }

    fn number(&mut self, value: f32) -> u32 {
        let float = self.editor.declare_type(Op::TypeFloat, &[32]);
        let scalar = self.editor.declare(Op::Constant, &[float], &[value.to_bits()]);
        self.splat(scalar)
    }

    fn splat(&mut self, scalar: u32) -> u32 {
        match self.editor.parts(self.kind).len() {
            0 => scalar,
            count => self.emit(Op::CompositeConstruct, &vec![scalar; count]),
        }
    }

    fn call(&mut self, function: GLOp, arguments: &[u32]) -> u32 {
        self.emit(Op::ExtInst, &[&[self.operands[2], function as u32], arguments].concat())
    }

    fn emit(&mut self, op: Op, operands: &[u32]) -> u32 {
        self.editor.emit(op, self.kind, operands)
    }
}
