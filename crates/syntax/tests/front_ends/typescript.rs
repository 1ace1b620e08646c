use cr_syntax::Grammar;

use crate::check;

#[test]
fn modules() {
    check(
        Grammar::TypeScript,
        &[
            (
                "import a, { b as c, type D, default as e } from 'm'; import * as n from 'n'; import 'o'",
                "import m:default as a; import m:b as c; import m:D as D; import m:default as e; import n as n; import o",
            ),
            ("import a = require('m'); export = a", "import m as a; module.exports = a"),
            (
                "export const { a, b: [, c = 1], ...d } = f()",
                "let {a: a, b: [_, c = 1], *d} = f(); export a as a; export c as c; export d as d",
            ),
            (
                "export { a as default }; export { default as b } from 'm'; export * as n from 'n'",
                "export a as default; export m:default as b; export n:* as n",
            ),
            ("export default function f() {}", "fn f() {}; export f as default"),
            ("export default async () => 1", "export default Arrow () {return 1}"),
            ("namespace A.B { export const c = 1 }", "var A = {B: Arrow () {let c = 1; return {c: c}}()}"),
            ("declare const a: A; declare module 'x' { interface B {} }", "let a: A"),
        ],
    );
}

#[test]
fn classes() {
    check(
        Grammar::TypeScript,
        &[
            (
                "@A('a') export class B<T> extends C<T> implements D { @E() static e: F[] = 1; @G() private g(@H() h?: I) {} }",
                "@A('a') Concrete B <T> extends C[[T]] implements D {@E() static e: [F] = 1; @G() hidden fn g(@H() h: I) {}}; export B as B",
            ),
            (
                "class A { constructor(private readonly a: B, ...c) {} f(a): void; f(a) {} get g() {} #h = () => 1; static { i() } }",
                "Concrete A {#h = Arrow #h() {return 1}; Constructor constructor(promoted a: B, Rest c) {}; fn f(a) {}; Getter g() {}; i()}",
            ),
            (
                "interface A extends B<C> { a?: string | null; f(): void }",
                "Interface A extends B[[C]] {a: string; abstract fn f(): void {}}",
            ),
            ("enum A { a, b = 5, c, d = 'x', e = d }", "let A = {a: 0, b: 5, c: 6, d: 'x', e: 'x'}"),
            (
                "type A = B.C['d'] | typeof e | { f: 1 } | undefined",
                "type A = Union(Union(B.C.d, typeof e), Interface  {f: 1})",
            ),
        ],
    );
}

#[test]
fn expressions_and_statements() {
    check(
        Grammar::TypeScript,
        &[
            (
                r"f('\x41\u{42}\n\q', `a${b}\``, /a\/b/gi, 0x1_0, -1, void 0, import.meta.url)",
                r"f('AB⏎q', concat('a', b, '`'), /a\/b/, 16, -1, null, import.meta.url)",
            ),
            (
                "x = { a, 'b': 1, [c]: 2, ...d, get e() {}, *f() {} } as const",
                "x = {a: a, b: 1, [c]: 2, *d, e: Getter e() {}, f: gen fn f() {}}",
            ),
            (
                "a += b; a ??= <C>d!; i++; x = a !== b ? a?.b : f() * 2",
                "a = Add(a, b); a = Coalesce(a, (d as C)); i = ?; x = (not(Equal(a, b)) ? a.b : ?(f()))",
            ),
            ("a\n.b()\n.c()", "a.b()@2.c()@3"),
            (
                "switch (a.b) { case 1: case 2: f(); break; default: g(); case 3: for (k in o) break }",
                "if Or(Equal(a.b, 1), Equal(a.b, 2)) {f()} else {if Equal(a.b, 3) {for k => _ in o {break}} else {g()}}",
            ),
            ("switch (f()) { case 1: g() }", "subject@1 = f(); if Equal(subject@1, 1) {g()}"),
            (
                "for (let i = 0; f(); i++) g(); try { a() } catch (e) { b() } finally { c() }",
                "let i = 0; loop {f(); g(); i = ?}; try {a()} catch {let e = ?; b()} finally {c()}",
            ),
        ],
    );
}

#[test]
fn type_arguments_and_assertions_bind_tightly() {
    check(
        Grammar::TypeScript,
        &[
            ("using r = f(); await using s = g()", "let r = f(); let s = g()"),
            ("await api.get<T>(x)", "api.get<T>(x)"),
            ("a = !api.get<T>(x).ok", "a = not(api.get<T>(x).ok)"),
            ("a = !await api.get<T>(x)", "a = not(api.get<T>(x))"),
            ("sql<number | null>`a ${b}`.as('c')", "Tagged sql(concat('a ', b)).as('c')"),
            ("await db.$queryRaw<{\na: B<C>\n}[]>`a`; f()", "Tagged db.$queryRaw('a'); f()@3"),
            ("db.$queryRaw<User[]>`a`", "Tagged db.$queryRaw('a')"),
            ("styled(A)<{ $b: C }>`d`", "Tagged styled(A)('d')"),
            ("f(`List<string>`)", "f('List<string>')"),
            ("x = a.b !== c.d!.e", "x = not(Equal(a.b, c.d.e))"),
            ("await a.patch<B, C>(f(d), { e })", "a.patch<B, C>(f(d), {e: e})"),
            ("x = a as B.C.D.E", "x = (a as B.C.D.E)"),
        ],
    );
}

#[test]
fn recent_and_rare_syntax() {
    check(
        Grammar::TypeScript,
        &[
            ("export type * from 'a'; f('export type *')", "export a:*; f('export type *')"),
            ("export { a } from 'a' with { type: 'json' }", "export a:a as a"),
            ("import defer * as a from 'a'", "import a as a"),
            ("for (using a of b) f(); for (await using a of b) f()", "for a in b {f()}; for a in b {f()}"),
            ("interface A<in out T, out U> {}", "Interface A <T> <U> {}"),
            (r#"let a: import("a").B[]"#, "let a: [import('a').B]"),
            ("abstract class A { abstract override b: C; static accessor d = 1 }", "Abstract A {b: C; static d = 1}"),
        ],
    );
}

#[test]
fn javascript_as_it_is_run() {
    check(
        Grammar::Tsx,
        &[
            ("#!/usr/bin/env node\nif (a) return; await f()", "if a {return }; f()@2"),
            ("var yield = 010; with (a) await.f()\n<!-- old", "var yield = 8; await.f()"),
            ("x = [, a]; [b, { c = 1 }] = d", "x = [null, a]; [b, {c: c = 1}] = d"),
            ("function f(a: ?B): void { g() }", "fn f(a: B): void {g()}"),
            ("const a = 1; const a = 2; const b", "let a = 1; let a = 2; let b"),
        ],
    );
}

#[test]
fn jsx() {
    check(
        Grammar::Tsx,
        &[
            (r#"x = <A b={f()} c="d" {...g()}><p>{h.i}</p></A>"#, "x = ?((A, {b: f(), *g()}, 1), h.i)"),
            (r#"x = <a href="?a=1&b=2">A & B {c && f('&')}</a>"#, "x = ?(And(c, f('&')))"),
            ("x = <p>use<b>`{f()}`</b></p>", "x = ?(f())"),
        ],
    );
}

#[test]
fn components() {
    check(
        Grammar::Vue,
        &[(
            "<!-- <script>no()</script> -->\n<script setup lang=\"ts\" generic=\"T extends A<B>\">\nf(<T>a)\n</script>\n<p>no()</p>\n<script>g()</script>",
            "f((a as T))@3; g()@6",
        )],
    );
}

#[test]
fn dependencies_and_called_names_are_listed_once() {
    let source = "import 'a'; export * from 'b'; () => { require('c'); import('d'); x.f(); f(); require('a') }";
    let summary = cr_syntax::summarize(Grammar::TypeScript, source).unwrap();
    assert_eq!(summary.dependencies, ["a", "b", "c", "d"]);
    assert_eq!(summary.called, ["require", "import", "f"]);
}
