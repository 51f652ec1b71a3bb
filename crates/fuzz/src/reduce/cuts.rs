//! The ways in which a shader's text might be made smaller. Whether the result is valid is for the front end to say.

use rustc_hash::FxHashMap;
use shadewright_source::Span;

use crate::Text;
use crate::outline::{Expression, Form, Kind, Outline, Role, Statement, contains};
use crate::rewrite::{Rewrite, rewrite};
use crate::vary::DEAD_MARK;
use crate::words::{Spelling, first_word, is_harmless, words};

pub type Cut = Vec<Rewrite>;

pub struct Shader<'a> {
    source: &'a str,
    outline: &'a Outline,
    spelling: Spelling,
}

/// Its cuts, and whether they all keep what the shader computes.
pub type Pass = (fn(&Shader) -> Vec<Cut>, bool);

/// The largest cuts come first.
pub const PASSES: [Pass; 14] = [
    (outer_statements, false),
    (unused_functions, true),
    (statements, false),
    (unused_variables, true),
    (unwrappings, false),
    (constants::<true>, false),
    (unused_functions, true),
    (operands::<0>, false),
    (operands::<1>, false),
    (constants::<false>, false),
    (declarations, false),
    (inlinings, false),
    (parameters, false),
    (comments, true),
];

pub fn find((pass, is_safe): Pass, text: &Text, outline: &Outline, preserve_semantics: bool) -> Vec<Cut> {
    let shader = Shader { source: &text.source, outline, spelling: Spelling::new(text.language, outline.version) };
    let mut cuts = pass(&shader);
    if preserve_semantics && !is_safe {
        let is_dead = |it: &&Statement| {
            matches!(it.kind, Kind::Block) && shader.source[..it.span.start as usize].ends_with(DEAD_MARK)
        };
        let dead: Vec<Span> =
            outline.statements.iter().filter(is_dead).map(|it| Span::new(it.span.start + 1, it.span.end - 1)).collect();
        cuts.retain(|cut| cut.iter().all(|rewrite| dead.iter().any(|&block| contains(block, rewrite.span))));
    }
    cuts
}

fn remove(span: Span) -> Cut {
    vec![rewrite![span =>]]
}

impl Shader<'_> {
    fn text(&self, span: Span) -> &str {
        &self.source[span.range()]
    }

    fn mentions(&self) -> FxHashMap<&str, usize> {
        let mut counts = FxHashMap::default();
        words(self.source).for_each(|word| *counts.entry(word).or_default() += 1);
        counts
    }

    fn is_pure(&self, root: usize) -> bool {
        self.outline.subtree(root).all(|it| match it.form {
            _ if it.role == Role::Written => false,
            Form::BuiltIn => is_harmless(first_word(self.text(it.span))),
            Form::Foreign => !self.text(it.span).contains('('),
            _ => true,
        })
    }

    /// An expression in place of another, with parentheses if it might need them.
    fn substitute(&self, old: Span, new: &Expression, text: impl Into<crate::rewrite::Piece>) -> Rewrite {
        let is_enclosed = self.source[..old.start as usize].trim_end().ends_with(['(', '[', ','])
            || self.source[..old.start as usize].ends_with(" = ");
        let is_enclosed = is_enclosed && self.source[old.end as usize..].starts_with([')', ']', ',', ';']);
        let is_tight = !self.text(new.span).contains(' ') && new.form != Form::Operator;
        let (open, close) = if is_enclosed || is_tight || new.form == Form::BuiltIn { ("", "") } else { ("(", ")") };
        rewrite![old => open, text.into(), close]
    }
}

fn outer_statements(shader: &Shader) -> Vec<Cut> {
    let outline = shader.outline;
    let outer = outline.functions.iter().flat_map(|function| &outline.statements[function.body].children);
    outer.map(|&statement| remove(outline.statements[statement].span)).collect()
}

fn statements(shader: &Shader) -> Vec<Cut> {
    let is_label =
        |it: &Statement| it.parent.is_some_and(|parent| matches!(shader.outline.statements[parent].kind, Kind::Switch));
    shader.outline.statements.iter().filter(|it| it.is_listed || is_label(it)).map(|it| remove(it.span)).collect()
}

/// Entry points have attributes in WGSL, and are called `main` in GLSL.
fn unused_functions(shader: &Shader) -> Vec<Cut> {
    let mentions = shader.mentions();
    let unused = shader.outline.functions.iter().filter(|function| {
        let name = shader.text(function.name);
        mentions.get(name) == Some(&1) && name != "main" && !shader.text(function.span).starts_with('@')
    });
    unused.map(|function| remove(function.span)).collect()
}

fn unused_variables(shader: &Shader) -> Vec<Cut> {
    let (mentions, outline) = (shader.mentions(), shader.outline);
    let unused = outline.statements.iter().filter(|statement| {
        let Kind::Declaration(Some(definition)) = statement.kind else { return false };
        let is_unused = mentions.get(shader.text(outline.variables[definition.variable].name)) == Some(&1);
        statement.is_listed && is_unused && statement.roots.iter().all(|&root| shader.is_pure(root))
    });
    unused.map(|statement| remove(statement.span)).collect()
}

fn declarations(shader: &Shader) -> Vec<Cut> {
    let lines = shader.source.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len() as u32;
        Some((Span::new(*end - line.len() as u32, *end), line))
    });
    let is_directive = |line: &str| {
        ["#extension", "#pragma", "enable ", "requires ", "diagnostic("].iter().any(|it| line.starts_with(it))
    };
    let directives = lines.filter(|(_, line)| is_directive(line)).map(|(span, _)| span);
    let mut spans: Vec<Span> =
        directives.chain(shader.outline.items.iter().chain(&shader.outline.parts).copied()).collect();
    spans.sort_by_key(|span| span.end);
    spans.into_iter().map(remove).collect()
}

/// A compound statement gives way to one of its bodies, or loses its `else`.
fn unwrappings(shader: &Shader) -> Vec<Cut> {
    let (outline, mut cuts) = (shader.outline, Vec::new());
    let inside = |it: &Statement| {
        if matches!(it.kind, Kind::Block) { Span::new(it.span.start + 1, it.span.end - 1) } else { it.span }
    };
    for statement in outline.statements.iter().filter(|it| it.parent.is_some()) {
        let (span, children) = (statement.span, || statement.children.iter().map(|&child| &outline.statements[child]));
        match statement.kind {
            Kind::Block if statement.is_listed => cuts.push(vec![rewrite![span => inside(statement)]]),
            Kind::Loop(it) => {
                let body = children().find(|child| child.span == it.body).map(inside);
                let initializer = it.header.and_then(|(initializer, ..)| initializer);
                let end = if shader.spelling.is_wgsl && initializer.is_some() { ";\n" } else { "\n" };
                cuts.extend([vec![rewrite![span => initializer, end, body]], vec![rewrite![span => body]]]);
            }
            Kind::If | Kind::Switch | Kind::Other => {
                if let (Kind::If, &[.., before, _]) = (statement.kind, &statement.children[..]) {
                    cuts.push(remove(Span::new(outline.statements[before].span.end, span.end)));
                }
                cuts.extend(children().map(|child| vec![rewrite![span => inside(child)]]));
            }
            _ => {}
        }
    }
    cuts
}

/// An expression gives way to a constant: first those that are whole statements' values, then all.
fn constants<const ONLY_ROOTS: bool>(shader: &Shader) -> Vec<Cut> {
    let outline = shader.outline;
    let mut candidates: Vec<usize> = match ONLY_ROOTS {
        true => outline.statements.iter().flat_map(|statement| &statement.roots).copied().collect(),
        false => (0..outline.expressions.len()).collect(),
    };
    candidates.retain(|&it| {
        let operands = &outline.expressions[it].operands;
        outline.expressions[it].role != Role::Written
            && operands.first().is_none_or(|&it| outline.expressions[it].role != Role::Written)
    });
    let constant = |value| {
        let typed = candidates.iter().map(|&it| &outline.expressions[it]).filter_map(|it| Some((it.span, it.ty?)));
        typed.map(move |(span, ty)| vec![rewrite![span => shader.spelling.literal(ty, value)]])
    };
    constant(0).chain(constant(1)).collect()
}

/// An expression gives way to an operand, or an operand's operand, of the same type. That covers swizzles of swizzles
/// and needless constructors. Another constructor keeps only one argument.
fn operands<const WHICH: usize>(shader: &Shader) -> Vec<Cut> {
    let (expressions, mut cuts) = (&shader.outline.expressions, Vec::new());
    for expression in expressions {
        let children = || expression.operands.iter().map(|&it| &expressions[it]);
        let inner = children().chain(children().flat_map(|child| &child.operands).map(|&it| &expressions[it]));
        let alike = inner.filter(|it| it.ty == expression.ty).skip(WHICH).take(1 + 2 * WHICH);
        cuts.extend(alike.map(|inner| vec![shader.substitute(expression.span, inner, inner.span)]));
        if let (Form::BuiltIn, Some(ty), Some(argument)) = (expression.form, expression.ty, children().nth(WHICH)) {
            cuts.push(vec![rewrite![expression.span => shader.spelling.ty(ty), "(", argument.span, ")"]]);
        }
        let around = Span { start: expression.span.start.saturating_sub(1), end: expression.span.end + 1 };
        let is_parenthesized =
            shader.source.get(around.range()).is_some_and(|it| it.starts_with('(') && it.ends_with(')'));
        if WHICH == 1 && is_parenthesized && shader.source[..around.start as usize].ends_with([' ', '(', '[', '!', '-'])
        {
            cuts.push(vec![rewrite![around => expression.span]]);
        }
    }
    cuts
}

/// A variable gives way to its first value, and a call to the body of a function that has no parameters.
fn inlinings(shader: &Shader) -> Vec<Cut> {
    let (outline, mut cuts) = (shader.outline, Vec::new());
    let mut uses: Vec<Vec<Span>> = vec![Vec::new(); outline.variables.len()];
    for expression in &outline.expressions {
        if let Form::Local(variable) = expression.form {
            uses[variable].push(expression.span);
        }
    }
    for statement in outline.statements.iter().filter(|it| it.is_listed) {
        if let (Kind::Declaration(Some(definition)), &[value]) = (statement.kind, &statement.roots[..]) {
            let value = &outline.expressions[value];
            let uses =
                uses[definition.variable].iter().map(|&span| shader.substitute(span, value, shader.text(value.span)));
            cuts.push(uses.chain(remove(statement.span)).collect());
        }
    }
    for function in &outline.functions {
        let (call, body) = (format!("{}()", shader.text(function.name)), &outline.statements[function.body]);
        let returned = body.children.first().and_then(|&first| outline.statements[first].roots.first());
        let returned = returned.map(|&it| &outline.expressions[it]).filter(|_| function.returns_value);
        let calls = outline.expressions.iter().filter(|it| shader.text(it.span) == call).map(|it| match returned {
            Some(value) => shader.substitute(it.span, value, shader.text(value.span)),
            None => rewrite![Span::new(it.span.start, it.span.end + u32::from(shader.source[it.span.end as usize..].starts_with(';'))) => shader.text(body.span)],
        });
        cuts.push(calls.chain(remove(function.span)).collect());
    }
    cuts
}

/// A function loses its parameters, and its calls their arguments.
fn parameters(shader: &Shader) -> Vec<Cut> {
    let outline = shader.outline;
    let cut = |function: &crate::outline::Function| {
        let (name, head) =
            (shader.text(function.name), Span::new(function.name.end, outline.statements[function.body].span.start));
        let list = Span::new(head.start, head.start + shader.text(head).rfind(')')? as u32 + 1);
        let calls = outline
            .expressions
            .iter()
            .filter(|it| it.form == Form::Foreign && first_word(shader.text(it.span)) == name);
        Some(calls.map(|call| rewrite![call.span => name, "()"]).chain([rewrite![list => "()"]]).collect())
    };
    outline.functions.iter().filter_map(cut).collect()
}

fn comments(shader: &Shader) -> Vec<Cut> {
    let comment = |(start, opening): (usize, &str)| {
        let (rest, closing) = (&shader.source[start..], if opening == "//" { "\n" } else { "*/" });
        let length = 2 + rest[2..].find(closing)? + if opening == "//" { 0 } else { 2 };
        // The mark of a dead block goes with its block.
        (!rest.starts_with(DEAD_MARK)).then(|| vec![rewrite![Span::new(start as u32, (start + length) as u32) => " "]])
    };
    shader.source.match_indices("//").chain(shader.source.match_indices("/*")).filter_map(comment).collect()
}
