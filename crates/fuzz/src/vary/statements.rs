//! Edits that put statements before or around others.

use super::{DEAD_MARK, Planner, donation};
use crate::outline::{Kind, Statement};
use crate::rewrite::{Rewrite, rewrite};
use crate::words::{BOOL, INT};

impl<'a> Planner<'a> {
    fn statement(&self, index: usize) -> &'a Statement {
        &self.host.outline.statements[index]
    }

    fn is_outermost(&self, index: usize) -> bool {
        let statement = self.statement(index);
        statement.parent == Some(self.host.outline.functions[statement.function].body)
    }

    fn dead(&mut self) -> String {
        format!("if {} {DEAD_MARK}{{\n", self.truth(false))
    }

    /// A statement that can go in a block. With `captures`, that block is where `break` and `continue` would lead.
    fn enclosable(&mut self, captures: bool) -> Option<&'a Statement> {
        self.site(|this, index| {
            let statement = this.statement(index);
            let [breaks, continues, returns] = statement.exits;
            // WGSL would think that control might go on past the new statement.
            let may_leave = if this.host.spelling.is_wgsl {
                breaks || continues || returns
            } else {
                captures && (breaks || continues)
            };
            (!may_leave && !matches!(statement.kind, Kind::Declaration(_))).then_some(statement)
        })
    }
}

/// Every invocation reaches the outermost statements of a compute shader, until one of them can return.
pub fn barrier(planner: &mut Planner) -> Option<Vec<Rewrite>> {
    let host = Some(planner.host).filter(|host| host.is_compute)?;
    let body = &planner.statement(host.outline.functions[host.entry].body).children;
    let reached = body.iter().position(|&it| planner.statement(it).exits[2]).map_or(body.len(), |last| last + 1);
    let span = host.outline.statements[*planner.rng.choice(&body[..reached])?].span;
    let call = if host.spelling.is_wgsl { "workgroupBarrier();\n" } else { "barrier();\n" };
    planner.has_barriers = true;
    Some(vec![match planner.rng.u8(..3) {
        0 => rewrite![span => planner.dead(), call, "}\n", span],
        _ => rewrite![span => call, span],
    }])
}

pub fn one_trip_if(planner: &mut Planner) -> Option<Vec<Rewrite>> {
    let span = planner.enclosable(false)?.span;
    let head =
        if planner.rng.bool() { format!("if {} {{\n", planner.truth(true)) } else { planner.dead() + "} else {\n" };
    Some(vec![rewrite![span => head, span, "\n}"]])
}

pub fn one_trip_loop(planner: &mut Planner) -> Option<Vec<Rewrite>> {
    let (span, spelling, name) = (planner.enclosable(true)?.span, planner.host.spelling, planner.name("trip"));
    let (head, tail) = match (planner.rng.u8(..3), spelling.is_wgsl) {
        (0, false) => ("do {\n".into(), format!("\n}} while {};", planner.truth(false))),
        (0, true) => ("loop {\n".into(), format!("\nif {} {{ break; }}\n}}", planner.truth(true))),
        (1, _) => {
            let counter = spelling.declare(&name, INT, &planner.number(INT, true));
            (format!("for ({counter} {name} != 0; {name}--) {{\n"), "\n}".into())
        }
        _ => {
            let (counter, bound) = (spelling.declare(&name, INT, "0"), planner.number(INT, true));
            (format!("for ({counter} {name} < {bound}; {name}++) {{\n"), "\n}".into())
        }
    };
    Some(vec![rewrite![span => head, span, tail]])
}

pub fn one_trip_switch(planner: &mut Planner) -> Option<Vec<Rewrite>> {
    let (span, is_one) = (planner.enclosable(true)?.span, planner.rng.bool());
    let (taken, other) = (format!("case {}", u8::from(is_one)), format!("case {}", planner.rng.u8(2..9)));
    let [taken, other] = if planner.rng.bool() { [&*taken, "default"] } else { ["default", &*other] };
    let (selector, exit) = (planner.number(INT, is_one), if planner.rng.bool() { "" } else { "\nbreak;" });
    let head = format!("switch ({selector}) {{\n{other}: {{ break; }}\n{taken}: {{\n");
    Some(vec![rewrite![span => head, span, format!("{exit}\n}}\n}}")]])
}

/// The first loop makes the first few trips, and the second the rest, if the first did not end by itself.
pub fn split_loop(planner: &mut Planner) -> Option<Vec<Rewrite>> {
    let (span, body, (initializer, condition, step)) = planner.site(|this, index| {
        let statement = this.statement(index);
        let Kind::Loop(it) = statement.kind else { return None };
        Some((statement.span, it.body, it.header.filter(|_| this.split.insert(index))?))
    })?;
    let (spelling, trips, is_cut) = (planner.host.spelling, planner.name("trips"), planner.name("cut"));
    let first_trips = format!("{} * {}", planner.number(INT, true), planner.rng.u8(1..4));
    let end = if spelling.is_wgsl && initializer.is_some() { ";" } else { "" };
    let variables = [spelling.declare(&trips, INT, &first_trips), spelling.declare(&is_cut, BOOL, "false")].join("\n");
    Some(vec![rewrite![span =>
        "{\n", initializer, format!("{end}\n{variables}\nfor (;; "), step,
        format!(") {{\nif ({trips} == 0) {{ {is_cut} = true; break; }}\n{trips}--;\nif (!("), condition, ")) { break; }\n", body,
        format!("\n}}\nif ({is_cut}) {{\nfor (; "), condition, "; ", step, ") ", body, "\n}\n}",
    ]])
}

pub fn dead_jump(planner: &mut Planner) -> Option<Vec<Rewrite>> {
    let host = planner.host;
    // A jump in divergent control flow makes what follows divergent, as far as WGSL can tell.
    let stays_outermost = host.spelling.is_wgsl && (host.outline.needs_uniformity || planner.has_barriers);
    let (span, jump) = planner.site(|this, index| {
        let (statement, around) = (this.statement(index), || host.outline.ancestors(index).map(|it| it.kind));
        if (stays_outermost && !this.is_outermost(index))
            || around().any(|it| matches!(it, Kind::Loop(it) if it.has_continuing))
        {
            return None;
        }
        let (function, is_in_loop) =
            (&host.outline.functions[statement.function], around().any(|it| matches!(it, Kind::Loop(_))));
        let jumps = [
            (is_in_loop || around().any(|it| matches!(it, Kind::Switch))).then(|| "break".into()),
            is_in_loop.then(|| "continue".into()),
            (!function.returns_value).then(|| "return".into()),
            function.result.map(|ty| format!("return {}", host.spelling.literal(ty, 1))),
            (!host.is_compute && statement.function == host.entry).then(|| "discard".into()),
        ];
        let jump: String = this.rng.choice(jumps.into_iter().flatten().collect::<Vec<_>>())?;
        Some((statement.span, jump))
    })?;
    Some(vec![rewrite![span => planner.dead(), jump, ";\n}\n", span]])
}

/// It ends with a copy of the statement that follows, so that it would change the results if it ran.
pub fn dead_code(planner: &mut Planner) -> Option<Vec<Rewrite>> {
    let statement = planner.site(|this, index| Some(this.statement(index)))?;
    let (code, span) = (donation::donate(planner).unwrap_or_default(), statement.span);
    let copy = matches!(statement.kind, Kind::Simple | Kind::Call).then_some(span);
    Some(vec![rewrite![span => planner.dead(), code, copy, "\n}\n", span]])
}

pub fn live_code(planner: &mut Planner) -> Option<Vec<Rewrite>> {
    let span = planner.site(|this, index| Some(this.statement(index).span))?;
    Some(vec![rewrite![span => "{\n", donation::donate(planner)?, "}\n", span]])
}
