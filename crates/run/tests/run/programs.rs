//! Seeded GLSL programs with tangled control flow and no undefined behaviour.
//!
//! Each of 8 invocations reads `given[0..16]` and writes its own 16 words of `results`.

use std::fmt::Write;

const PRELUDE: &str = "#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Results { uint results[]; };
struct Pair { uvec3 v; uint list[4]; };
layout(binding = 1) readonly buffer Given { uint given[16]; Pair pairs[2]; };
const uint table[4] = uint[](3u, 1u, 4u, 15u);
shared uint scratch[8];
uint counter = 1u;
uint ring[4] = uint[](9u, 8u, 7u, 6u);
#define ME gl_LocalInvocationIndex
";

struct Writer {
    state: u64,
    text: String,
    /// How many functions may be called.
    functions: usize,
    counters: Vec<String>,
    next_counter: usize,
    can_continue: bool,
    can_break: bool,
}

pub fn program(seed: u64) -> String {
    let mut writer = Writer {
        state: seed,
        text: PRELUDE.into(),
        functions: 0,
        counters: Vec::new(),
        next_counter: 0,
        can_continue: false,
        can_break: false,
    };
    for index in 0..1 + writer.below(4) {
        writeln!(writer.text, "uint f{index}(uint a, inout uint b, Pair p) {{ uvec4 v = uvec4(a, b, 2u, 3u); uint c = 5u; uint l[4] = table;").unwrap();
        writer.block(3);
        let result = writer.value(2);
        writeln!(writer.text, "return {result} + v.x + v.w + p.list[1] + l[2]; }}").unwrap();
        writer.functions += 1;
    }
    let last = writer.functions - 1;
    writer.text
        + &format!(
            "void main() {{ scratch[ME] = ME; uint b = given[ME]; uint a = f{last}(ME, b, pairs[0]);
               results[ME * 16u] += a + f{last}(2u, b, pairs[1]); results[ME * 16u + 1u] += b + counter + ring[1] + scratch[ME]; }}"
        )
}

impl Writer {
    fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % count
    }

    fn pick(&mut self, choices: &str) -> String {
        let choices: Vec<_> = choices.split(' ').collect();
        choices[self.below(choices.len())].into()
    }

    fn index(&mut self, size: usize) -> String {
        if self.below(3) > 0 { self.below(size).to_string() } else { format!("{} % {size}u", self.value(0)) }
    }

    fn place(&mut self) -> String {
        match self.below(12) {
            0 => format!("v[{}]", self.index(4)),
            1 => format!("p.list[{}]", self.index(4)),
            2 => format!("l[{}]", self.index(4)),
            3 => format!("ring[{}]", self.index(4)),
            4 => format!("results[ME * 16u + {}]", self.index(16)),
            _ => self.pick("a a b b c c v.x v.z p.v.y counter scratch[ME]"),
        }
    }

    fn value(&mut self, depth: usize) -> String {
        match (self.below(if depth == 0 { 6 } else { 14 }), depth.saturating_sub(1)) {
            (0, _) => self.pick("0u 1u 1u 2u 3u 7u 0xffffffffu"),
            (1, _) if !self.counters.is_empty() => self.pick(&self.counters.join(" ")),
            (1 | 2, _) => self.pick("a b c ME given[3]"),
            (3..=5, _) => self.place(),
            (6, below) => format!("({} ? {} : {})", self.condition(below), self.value(below), self.value(below)),
            (7, _) => format!("{}[{}]", self.pick("table given pairs[1].list"), self.index(4)),
            (8, below) => format!("({} {})", self.value(below), self.pick(">>1u <<2u /3u %5u")),
            (9, below) => format!("({} + v.wzyx).{}", self.vector(below), self.pick("x y z w")),
            (_, below) => format!("({} {} {})", self.value(below), self.pick("+ + - * & | ^"), self.value(below)),
        }
    }

    fn vector(&mut self, depth: usize) -> String {
        match self.below(3) {
            0 => format!("uvec4({}, v.zx, {})", self.value(depth), self.value(depth)),
            1 => format!("uvec4(p.v.zxy, {})", self.value(depth)),
            _ => format!("(v.yyxw * {})", self.value(depth)),
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        match (self.below(if depth == 0 { 6 } else { 9 }), depth.saturating_sub(1)) {
            (0, _) => self.pick("true false"),
            (1..=5, below) => {
                format!("({} % 4u {} {} % 4u)", self.value(below), self.pick("< == != >="), self.value(below))
            }
            (6, below) => format!("!{}", self.condition(below)),
            (_, below) => format!("({} {} {})", self.condition(below), self.pick("&& ||"), self.condition(below)),
        }
    }

    /// An assignment, which may call a function.
    fn effect(&mut self) -> String {
        if self.functions > 0 && self.below(5) == 0 {
            let callee = self.below(self.functions);
            return format!("c = f{callee}({}, {}, p)", self.value(1), self.pick("a b v.y l[1]"));
        }
        format!("{} {} {}", self.place(), self.pick("= = += ^="), self.value(2))
    }

    fn block(&mut self, depth: usize) {
        self.text += "{\n";
        (0..1 + self.below(4)).for_each(|_| self.statement(depth));
        self.text += "}\n";
    }

    fn statement(&mut self, depth: usize) {
        let line = match self.below(if depth == 0 { 9 } else { 16 }) {
            0 => format!("v.{} = {}.xw;", self.pick("xy wz zx"), self.vector(1)),
            1 => self.pick("l=p.list; p.list=l; l=ring; p=pairs[ME%2u]; ring=table; p.v=v.wyx;"),
            2 | 3 => {
                let jump = match self.below(4) {
                    0 | 1 if self.can_break => "break".into(),
                    2 if self.can_continue => "continue".into(),
                    _ => format!("return {}", self.value(1)),
                };
                format!("if ({}) {{ {}; {jump}; }}", self.condition(1), self.pick("a a b++"))
            }
            4..=8 => self.effect() + ";",
            9..=11 => return self.choice(depth - 1),
            12 => return self.switch(depth - 1),
            _ => return self.repetition(depth - 1),
        };
        writeln!(self.text, "{line}").unwrap();
    }

    fn choice(&mut self, depth: usize) {
        let condition = self.condition(2);
        write!(self.text, "if ({condition})").unwrap();
        self.block(depth);
        if self.below(2) == 0 {
            self.text += "else";
            self.block(depth);
        }
    }

    fn switch(&mut self, depth: usize) {
        let (selector, could_break) = (self.value(1), std::mem::replace(&mut self.can_break, true));
        writeln!(self.text, "switch ({selector} % 4u) {{").unwrap();
        for label in ["case 0u:", "case 1u: case 3u:", "default:"].into_iter().skip(self.below(3)) {
            self.text += label;
            self.block(depth);
            let ending = self.pick("break; break; ; return(c);");
            self.text += &ending;
        }
        self.text += "}\n";
        self.can_break = could_break;
    }

    fn repetition(&mut self, depth: usize) {
        let counter = format!("i{}", self.next_counter);
        self.next_counter += 1;
        let bound = if self.below(3) == 0 { format!("{} % 3u", self.value(0)) } else { self.pick("0u 1u 2u 3u") };
        let (head, tail) = match self.below(6) {
            0 => (format!("uint {counter} = 0u; do"), format!("while (++{counter} < {bound});")),
            1 => (format!("uint {counter} = 0u; do"), "while (false);".into()),
            2 => (
                format!(
                    "for (uint {counter} = 0u; ; {counter}++) {{ if ({counter} > {bound}) {}",
                    self.pick("break; return(a);")
                ),
                "}".into(),
            ),
            3 => (
                format!(
                    "for (uint {counter} = 0u; ({}, {counter} < {bound}); {counter}++, {})",
                    self.effect(),
                    self.effect()
                ),
                String::new(),
            ),
            _ => (format!("[[unroll]] for (uint {counter} = 0u; {counter} < {bound}; {counter}++)"), String::new()),
        };
        let outer = (std::mem::replace(&mut self.can_break, true), std::mem::replace(&mut self.can_continue, true));
        self.text += &head;
        self.counters.push(counter);
        self.block(depth);
        self.counters.pop();
        self.text += &tail;
        (self.can_break, self.can_continue) = outer;
    }
}
