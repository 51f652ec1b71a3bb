use crate::*;

#[test]
fn declarations_come_in_any_order() {
    accepts("fn f() -> S { return S(n); } struct S { a: A } alias A = i32; const n = m + 1; const m = 1;");
}

#[test]
fn names_can_be_hidden() {
    accepts("const a = 1; fn f(i32: f32) { let a = a + 1; { let a = a + 1; _ = a; } let max = i32; _ = max; }");
    accepts("fn f(a: i32) { for (var a = a; a < 2; a++) { let a = 1.0; } } fn g() { {let b = 1;} {let b = 2;} }");
    refuses(&[("fn f() { let max = 1; _ = max(1, 2); }", "`max` is a `let`, not a function")]);
}

#[test]
fn faulty_declarations_are_refused() {
    refuses(&[
        ("const a = b; const b = a;", "`a` uses `b` uses `a`"),
        ("fn f() { f(); }", "depends on itself"),
        ("const a = 1; fn a() {}", "declared twice"),
        ("fn f(a: i32) { let a = 1; }", "declared twice"),
        ("fn f(a: i32, a: i32) {}", "declared twice"),
        ("struct S { a: i32, a: i32 }", "declared twice"),
        ("fn f() { { let a = 1; } _ = a; }", "cannot find"),
        ("var a: i32;", "needs an address space"),
        ("var<private> a;", "needs a type"),
        ("var<workgroup> a: i32 = 1;", "cannot have an initializer"),
        ("var<uniform> a: i32;", "needs both"),
        ("@group(0) @binding(0) var<uniform> a: bool;", "not host-shareable"),
        ("@group(0) @binding(0) var<storage> a: atomic<i32>;", "an atomic"),
        ("@group(0) @binding(0) var<uniform> a: array<vec4f>;", "runtime size"),
        ("var<immediate> a: array<i32, 2>;", "an array"),
        ("var<private> a: i32; const b = a;", "inside a function"),
        ("var<private> a: f16;", "needs the extension `f16`"),
        ("struct S { a: array<i32>, b: i32 }", "only the last member"),
        ("struct S { @align(3) a: i32 }", "power of two"),
        ("struct S { @size(2) a: i32 }", "at least 4"),
        ("alias P = ptr<function, i32, read>;", "only `storage`"),
        ("alias M = mat2x2<i32>;", "f32 or f16"),
        ("fn f() -> atomic<i32> {}", "constructible"),
        ("@must_use fn f() {}", "needs a return type"),
    ]);
}

#[test]
fn a_written_pointer_may_not_alias() {
    let callees = "var<private> g: i32; fn copy(to: ptr<private, i32>, src: ptr<private, i32>) { *to = *src; }
        fn sum(a: ptr<private, i32>, b: ptr<private, i32>) -> i32 { return *a + *b; }
        fn reset() { g = 0; } fn read(p: ptr<private, i32>) -> i32 { reset(); return *p; }";
    accepts(&kernel(callees, "v[0] = sum(&g, &g);"));
    refuses_bodies(callees, &[("let p = &g; copy(p, &g);", "same variable"), ("_ = read(&g);", "by name")]);
}
