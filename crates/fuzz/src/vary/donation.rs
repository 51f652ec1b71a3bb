//! Code from another shader, made harmless.
//!
//! Whatever it needs from its own shader becomes a new variable, as does an operation that might be undefined. Indices
//! are clamped, loops share a limit, and jumps out of it are dropped.

use rustc_hash::FxHashMap;
use shadewright_eval::Shape;
use shadewright_source::Span;

use super::{Host, Planner, SWITCH};
use crate::outline::{Form, Kind};
use crate::rewrite::{Rewrite, apply, rewrite};
use crate::words::{INT, first_word, is_harmless, is_universal, words};

const LONGEST: usize = 1200;
const ARRAY_LENGTH: u8 = 3;
/// How often all the loops of one donation may go round.
const TRIPS: u32 = 6;

struct Donation<'a, 'p> {
    planner: &'a mut Planner<'p>,
    donor: &'p Host,
    declarations: String,
    variables: FxHashMap<usize, String>,
    limiter: Option<String>,
    rewrites: Vec<Rewrite>,
}

/// Declarations and a statement, to go in a block.
pub fn donate(planner: &mut Planner) -> Option<String> {
    let (host, donor) = (planner.host, planner.rng.choice(planner.donors).copied().unwrap_or(planner.host));
    let wants_control_flow = planner.rng.u8(..4) != 0;
    let attempt = |planner: &mut Planner, needs_children: bool| {
        planner.search(donor.sites.len(), |_, at| {
            let statement = &donor.outline.statements[donor.sites[at]];
            let is_fit = matches!(statement.kind, Kind::If | Kind::Loop(_) | Kind::Switch)
                || (!needs_children && matches!(statement.kind, Kind::Simple | Kind::Declaration(Some(_))));
            (is_fit && statement.span.range().len() <= LONGEST).then_some(donor.sites[at])
        })
    };
    let index = attempt(planner, wants_control_flow).or_else(|| attempt(planner, false))?;
    let (opaque, (declarations, variables, rewrites)) = (planner.opaque, Default::default());
    let mut donation = Donation { planner, donor, declarations, variables, limiter: None, rewrites };
    let code = donation
        .statement(index, [false; 2])
        .map(|()| apply(&donor.text.source, donor.outline.statements[index].span, &donation.rewrites));
    let code = code.map(|code| format!("{}{code}\n", donation.declarations));
    let is_known = |word: &str| {
        word.starts_with(&host.prefix)
            || word == SWITCH
            || (is_universal(word) && !host.hidden.iter().any(|it| it == word))
    };
    let code = code.filter(|code| words(code).all(is_known) && !code.contains(['#', '@']));
    if code.is_none() {
        planner.opaque = opaque;
    }
    code
}

impl Donation<'_, '_> {
    fn value(&mut self, ty: Shape) -> String {
        let (literal, is_one) = (self.planner.rng.u32(..20), self.planner.rng.bool());
        if self.planner.rng.bool() { self.planner.number(ty, is_one) } else { self.donor.spelling.literal(ty, literal) }
    }

    fn fresh(&mut self, ty: Shape) -> String {
        let (name, value) = (self.planner.name("live"), self.value(ty));
        self.declarations += &(self.donor.spelling.declare(&name, ty, &value) + "\n");
        name
    }

    fn array(&mut self, element: Shape) -> String {
        let (name, spelling) = (self.planner.name("live"), self.donor.spelling);
        let values = (0..ARRAY_LENGTH).map(|_| self.value(element)).collect::<Vec<_>>().join(", ");
        self.declarations += &match spelling.is_wgsl {
            true => format!("var {name} = array({values});\n"),
            false => {
                format!("{}[{ARRAY_LENGTH}] = {}[]({values});\n", spelling.typed(&name, element), spelling.ty(element))
            }
        };
        name
    }

    fn variable(&mut self, variable: usize) -> Option<String> {
        if !self.variables.contains_key(&variable) {
            let name = self.fresh(self.donor.outline.variables[variable].ty?);
            self.variables.insert(variable, name);
        }
        self.variables.get(&variable).cloned()
    }

    /// Only one that has a type can be kept.
    fn expression(&mut self, index: usize) -> Option<()> {
        let (donor, expression) = (self.donor, &self.donor.outline.expressions[index]);
        let (span, ty, operands) = (expression.span, expression.ty?, &expression.operands);
        let operand = |at: usize| &donor.outline.expressions[operands[at]];
        let has_simple_operands = (0..operands.len()).all(|at| operand(at).ty.is_some());
        let replacement = match expression.form {
            Form::Constant
                if words(donor.source(span))
                    .all(|it| is_universal(it) && !donor.hidden.iter().any(|name| name == it)) =>
            {
                return Some(());
            }
            Form::Local(variable) => self.variable(variable)?,
            Form::Index if operand(1).ty.is_some() => {
                let (base, index) = (operand(0), operand(1).span);
                let last = base.ty.map_or(ARRAY_LENGTH, |vector| vector.rows) - 1;
                let (open, close) = (format!("[clamp({}(", donor.spelling.ty(INT)), format!("), 0, {last})]"));
                let rewrite = match self.expression(operands[0]) {
                    Some(()) => rewrite![span => "(", base.span, ")", open, index, close],
                    None => rewrite![span => self.array(ty), open, index, close],
                };
                self.rewrites.push(rewrite);
                return self.expression(operands[1]);
            }
            Form::BuiltIn if !is_harmless(first_word(donor.source(span))) => self.fresh(ty),
            Form::Member | Form::Operator | Form::BuiltIn if has_simple_operands => {
                return operands.iter().try_for_each(|&operand| self.expression(operand));
            }
            _ => self.fresh(ty),
        };
        self.rewrites.push(rewrite![span => replacement]);
        Some(())
    }

    /// Fails if the statement cannot be kept. `targets` says whether `break` and `continue` stay inside the donation.
    fn statement(&mut self, index: usize, mut targets: [bool; 2]) -> Option<()> {
        let (donor, statement) = (self.donor, &self.donor.outline.statements[index]);
        match statement.kind {
            Kind::Declaration(definition) => {
                let definition = definition?;
                let name = self.variable(definition.variable)?;
                self.rewrites.push(rewrite![definition.head => name, " "]);
            }
            Kind::Loop(it) => {
                targets = [true; 2];
                self.limit(it.body);
            }
            Kind::Switch => targets[0] = true,
            Kind::Break if targets[0] => {}
            Kind::Continue if targets[1] => {}
            Kind::Other if statement.is_listed || !statement.children.is_empty() => return None,
            Kind::Break | Kind::Continue | Kind::Return | Kind::Call => return None,
            Kind::Simple | Kind::Block | Kind::If | Kind::Other => {}
        }
        statement.roots.iter().try_for_each(|&root| self.expression(root))?;
        for &child in &statement.children {
            let (kept, inner) = (self.rewrites.len(), &donor.outline.statements[child]);
            if self.statement(child, targets).is_none() {
                self.rewrites.truncate(kept);
                inner.is_listed.then(|| self.rewrites.push(rewrite![inner.span => "{}"]))?;
            }
        }
        Some(())
    }

    fn limit(&mut self, body: Span) {
        let limiter = self.limiter.get_or_insert_with(|| {
            let name = self.planner.name("limiter");
            self.declarations += &(self.donor.spelling.declare(&name, INT, "0") + "\n");
            name
        });
        let check = format!("{{\nif ({limiter} >= {TRIPS}) {{ break; }}\n{limiter}++;\n");
        self.rewrites.push(match self.donor.source(body).starts_with('{') {
            true => rewrite![Span::new(body.start, body.start + 1) => check],
            false => rewrite![body => check, body, "\n}"],
        });
    }
}
