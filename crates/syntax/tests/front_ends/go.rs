use cr_syntax::{Grammar, Refusal, go_package_of};

use crate::bad_input::outcome;
use crate::check;

#[test]
fn declarations() {
    check(
        Grammar::Go,
        &[
            (
                "package a; import (\"b/go-c/v2\"; d \"e\"; _ \"f\"; . \"g\")",
                "package a; import b/go-c/v2 as c; import e as d; import f; import g:*",
            ),
            (
                "const (a = iota; b; c = `\\n` + \"\\x41\"); var d, e = f(); var g *h.I",
                "let a = 0; let b = 1; let c = '\\nA'; let [d, e] = f(); let g: h..I",
            ),
            (
                "type A struct { *B; c, d []E `json:\"f,omitempty\" db:\"g\"` }; type I interface { J; K(int) error }",
                "Concrete A extends B {B: B; @#tag.json('f,omitempty') @#tag.db('g') c: [E]; @#tag.json('f,omitempty') @#tag.db('g') d: [E]}; Interface I extends J {abstract fn K(_: int): error {}}",
            ),
            (
                "func (a *A[T]) B(c ...int) (d string, err error) { a.e = c; return }",
                "Trait A {fn B(Rest c: int): string {let T = This.#0; let d = ''; let err = null; This.e = c; return [(d as string), err]}}",
            ),
        ],
    );
}

#[test]
fn statements_and_expressions() {
    check(
        Grammar::Go,
        &[
            (
                "func f() { a, ok := b[c]; if d, err := e(); err != nil { panic(err) } else { g = append(g, d) } }",
                "hidden fn f() {let [a, ok] = [b[c], ?]; {let [d, err] = e(); if not(Equal(err, null)) {throw panic(err)} else {g = #push(g, d)}}}",
            ),
            (
                "func f() { for i, a := range b { c <- a }; for d := range e { d.f() }; for i := 0; i < len(g); i++ {} }",
                "hidden fn f() {for i => a in b {c.#send(a)}; for d in e {d.f()}; {let i = 0; loop {?(g.length); i = ?}}}",
            ),
            (
                "func f() { switch a { case 1, 2: b(); break; default: c() }; switch d := e.(type) { case F: d.g() } }",
                "hidden fn f() {if Or(Equal(a, 1), Equal(a, 2)) {b()} else {c()}; if ? {let d = (e as F); d.g()}}",
            ),
            (
                "func f() { a(&b.C{D: 1}, []E{{2}}, map[string]F{\"g\": {H: 3}}, I[J](k), &l); defer m() }",
                "hidden fn f() {a(New b..C(D: 1), [New E(2)], {g: New F(H: 3)}, I[J](k, #0: J), #address(l, l = #filled(l, ?))); m()}",
            ),
        ],
    );
}

#[test]
fn a_file_that_is_not_built_says_nothing() {
    check(Grammar::Go, &[("//go:build ignore\n\npackage main\nfunc f() {}", "")]);
    assert_eq!(go_package_of("//go:build !wireinject\n\n/* package a\n*/\npackage b // c"), Some("b"));
    assert_eq!(go_package_of("//go:build wireinject\n\npackage b"), None);
}

#[test]
fn an_error_costs_only_its_part() {
    check(
        Grammar::Go,
        &[(
            "func f() {\n\ta(\"/b\" +)\n}\n\nfunc g() { c(\"/d\") }",
            "hidden fn f() {a(?())@2}; hidden fn g@5() {c('/d')@5} broken[2]",
        )],
    );
}

#[test]
fn long_code_is_read_and_deep_code_is_refused() {
    let body = |text: String| outcome(Grammar::Go, format!("func f() {{ {text} }}"));
    assert_eq!(body(format!("a = b{}", " + b".repeat(20_000))), Ok(vec![]));
    assert_eq!(body(format!("switch a {{ {} }}", "case 1: b();".repeat(5_000))), Ok(vec![]));
    for (open, close) in [("f(", ")"), ("!", ""), ("func() { ", " }()"), ("", ".b"), ("[]A{", "}")] {
        assert_eq!(
            body(format!("{}a{}", open.repeat(3_000), close.repeat(3_000))).err(),
            Some(Refusal::TooDeep),
            "{open}"
        );
    }
}
