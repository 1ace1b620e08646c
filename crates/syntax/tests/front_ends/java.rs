use cr_syntax::{Grammar, Refusal};

use crate::bad_input::outcome;
use crate::check;

#[test]
fn declarations() {
    check(
        Grammar::Java,
        &[
            (
                "package a.b; import c.D; import static e.F.g; import h.*;",
                "package a.b; import c.D as D; import e.F.g as g; import h:*",
            ),
            (
                "@A(\"b\") class C<T extends D> extends E<T> implements F { @G(h = {1}) T i; static int j = 1; C() {} }",
                "@New A(value: 'b') Concrete C <<C.T>> extends E[[<C.T>]] implements F <C.T>=D {@New G(h: [1]) i: <C.T>; static j: int = 1; Constructor C() {Super()}}",
            ),
            (
                "enum A { B(1); A(int c) {} } record D(String e) {} interface F extends G { int H = 1; void i(); }",
                "Enum A {static B = New OwnClass(1).#named('B'); Constructor A(c: int) {}}; Concrete D {e: String}; Interface F extends G {static H: int = 1; abstract fn i() {}}",
            ),
        ],
    );
}

#[test]
fn statements_and_expressions() {
    check(
        Grammar::Java,
        &[
            (
                "class A { int b; void c(int d) { b = d + e; f(b); java.util.List.of(g::h, i -> i, A.class); } }",
                "Concrete A {b: int; fn c(d: int) {This.b = Add(d, e); This.f(This.b); java.util.List.of(Reference g.h(), Arrow (i) {return i}, A)}}",
            ),
            (
                "class A { void b() { for (C c : d) { if (c instanceof E e) e.f(); } try (var g = h()) {} catch (I | J k) {} } }",
                "Concrete A {fn b() {{for c in d {let c: C = c; let e = (c as E); if ?() {e.f()}}}; try {let g = This.h()} catch {'I J'; let k = ?} finally {}}}",
            ),
            (
                "class A { int b() { return switch (c) { case 1, 2 -> 3; default -> { yield 4; } }; } }",
                "Concrete A {fn b(): int {return Arrow () {if Or(Equal(c, 1), Equal(c, 2)) {return 3} else {{return 4}}}()}}",
            ),
            (
                "class A { String b = \"\"\"\r\n    c \\\r\n      d\\s\r\n    \"\"\"; }",
                "Concrete A {b: String = 'c   d ⏎'}",
            ),
        ],
    );
}

#[test]
fn an_error_costs_only_its_part() {
    check(
        Grammar::Java,
        &[(
            "class A {\n void b() {\n  c(\"/d\" +);\n }\n @E(\"/f\") void g() {}\n}",
            "Concrete A {fn b@2() {This.c(?())@3}; @New E(value: '/f')@5 fn g@5() {}} broken[3]",
        )],
    );
}

#[test]
fn long_code_is_read_and_deep_code_is_refused() {
    let body = |text: String| outcome(Grammar::Java, format!("class A {{ void f() {{ {text} }} }}"));
    assert_eq!(body(format!("a = b{};", " + b".repeat(20_000))), Ok(vec![]));
    assert_eq!(body(format!("switch (a) {{ {} }}", "case 1: b();".repeat(5_000))), Ok(vec![]));
    for (open, close) in [("f(", ")"), ("!", ""), ("a -> ", ""), ("", ".b()"), ("new A() { void b() { c(", "); } }")] {
        assert_eq!(
            body(format!("a = {}a{};", open.repeat(1_500), close.repeat(1_500))).err(),
            Some(Refusal::TooDeep),
            "{open}"
        );
    }
}
