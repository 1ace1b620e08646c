use cr_syntax::{Grammar, Refusal, summarize};

use crate::check;

#[test]
fn imports() {
    check(
        Grammar::Python,
        &[
            (
                "import a.b, c as d; from ..e import (f as g); from . import *",
                "import a.b; import a as a; import c as d; import ..e:f as g; import .:*",
            ),
            ("if TYPE_CHECKING:\n    from a import B", "import a:B as B"),
        ],
    );
}

#[test]
fn expressions() {
    check(
        Grammar::Python,
        &[
            (
                r#"f('a\n' r'\d' f"{b}{{c}}{d!r}", t'{e}', b'\d', -1, *a.b(), c=[*d], **e)"#,
                r"f(concat('a⏎\d', b, '{c}', ?()), concat(e), '\d', -1, *a.b(), c: [*d], **e)",
            ),
            (
                "a = b = {'c': 1, d: 2, **e}; a, *f = g[1:], h[i, j]; k += (l := m)",
                "a = b = {c: 1, [d]: 2, *e}; [a, *f] = [slice(g, 1, null), h[[i, j]]]; k = Add(k, l = m)",
            ),
            (
                "f(User.id > 3, a is not None, a not in b, a == b, a if b else c, super().d)",
                "f(?(User.id), not(Equal(a, null)), not(In(a, b)), Equal(a, b), (b ? a : c), Super.d)",
            ),
            (
                "a = {k: v for k, v in b if k}; f(x for x in y)",
                "a = dict{for [k, v] in b {if k {yield [k, v]}}}; f(list{for x in y {yield x}})",
            ),
        ],
    );
}

#[test]
fn statements() {
    check(
        Grammar::Python,
        &[
            ("with a() as b, c() as (d, e), f(): g()", "b = a(); [d, e] = c(); f(); g()"),
            (
                "try: a\nexcept B as c: pass\nexcept D, E: raise\nelse: f = 1",
                "try {f = 1} catch {'B'; var c = ?} {'D E'; throw } finally {}",
            ),
            (
                "match a:\n  case 'b' | C.d: e = 1\n  case [f]: pass\n  case _: g = 1",
                "if Or(Equal(a, 'b'), Equal(a, C.d)) {e = 1} else {if ? {f = ?} else {g = 1}}",
            ),
        ],
    );
}

#[test]
fn definitions() {
    check(
        Grammar::Python,
        &[
            (
                "@a.b('c')\nasync def d(e: 'F[G] | None', /, *, h: Annotated[I, J('k')] = 1, **l) -> list[M.N]:\n  \"\"\"O.\"\"\"\n  global p\n  yield",
                "@a.b('c') gen fn d@2(e: F[[G]], NamedOnly h: Annotated[[I, J('k')@2]] = 1, RestNamed l): list[[M.N]] outer p {yield null}",
            ),
            (
                "class A[T](B, c=True):\n  d: Literal['e'] | None\n  f = g = 1\n  class H: pass\n  @property\n  def i(s): pass\n  def __init__(s): pass",
                "Concrete A <T> extends B c=true {static d: Literal[['e']]; static g = 1; static f = g; static H = Concrete H {}; Getter i@6(s) {}; Constructor __init__@7(s) {}}",
            ),
        ],
    );
}

#[test]
fn recent_and_rare_syntax() {
    check(
        Grammar::Python,
        &[
            ("type(x).a = 1\ntype B = C", "type(x).a = 1; type B = C"),
            ("def f[T = int](a): pass", "fn f(a) {}"),
            ("lazy import a\nlazy from b import c", "import a as a; import b:c as c"),
            ("def f():\n    a = (b.\n  c())\n    d()", "fn f() {a = b.c()@3; d()@4}"),
            ("match a:\n  case (1 | 2): b()", "if Or(Equal(a, 1), Equal(a, 2)) {b()@2}"),
            ("try: a\nexcept (B,  # C: D\n  e.F): pass", "try {} catch {'B F'} finally {}"),
            (r#"a = f"{b["c"]:{d()}}{e=}{f!s}""#, "a = concat(?(b['c'], d()), ?(), f)"),
            ("\u{feff}if a:\r\n\tb('''c\r\nd''')\r\n", "if a {b('c⏎d')@2}"),
        ],
    );
}

#[test]
fn python_2() {
    check(
        Grammar::Python,
        &[
            (
                "print 'a', b()\nprint >>c, d()\nif e: print`f()`\nexec g() in h",
                "b(); d()@2; if e {?(f()@3)}; In(g()@4, h)",
            ),
            (
                "a(ur'\\d', b'é' '\\N', 10L, b <> c, async=d.await)",
                r"a('\d', 'é\N', 10, not(Equal(b, c)), async: d.await)",
            ),
            ("a(0755, 'b')\nraise B, c()", "a(755, 'b'); throw [B, c()@2]"),
            ("def a((b, c), d=(1, 2)): return lambda (e, f): g", "fn a(_, d = [1, 2]) {return Arrow (_) {return g}}"),
            ("a = [b for b in c(), d]", "a = list{for b in ?(c()) {yield b}}"),
            (
                "def a():\n\tif b:\n\t    c(\"\"\"\n\t\"\"\")\n        d()\ne()",
                "fn a() {if b {c('⏎\t')@3}; d()@5}; e()@6",
            ),
        ],
    );
}

#[test]
fn an_error_leaves_the_blocks_as_they_are_meant() {
    check(
        Grammar::Python,
        &[
            ("def a():\n    b()\n   c()\n    d()\ne()", "fn a() {b()@2; c()@3; d()@4}; e()@5 broken[3]"),
            ("def a()\n    b()\nc()", "fn a() {b()@2}; c()@3 broken[1]"),
            ("def a():\nb('c')", "fn a() {}; b('c')@2 broken[2]"),
            (
                "def a():\n<<<<<<< HEAD\n  b()\n=======\n  c()\n>>>>>>> d\n  e()",
                "fn a() {b()@3; c()@5; e()@7} broken[2, 4, 6]",
            ),
        ],
    );
}

#[test]
fn a_value_beside_an_error_is_not_trusted() {
    check(
        Grammar::Python,
        &[
            ("a = '/b' +\nc = '/d'", "a = ?(); c = '/d' broken[1]"),
            ("a = '/b\nc = '/d'", "a = ?(); c = '/d' broken[1]"),
            ("a = b '/c'", "a = ?() broken[1]"),
            ("a = f'/b/{c d}'", "a = ?() broken[1]"),
            ("a('/b', c d)", "a(?(), c, d) broken[1]"),
            ("a('/b', [c('/d') e('/f')])", "a('/b', [c('/d'), e('/f')]) broken[1]"),
            ("a = {'b': '/c' $, 'd': '/e', 'f': 1}", "a = {*?(), *?(), f: 1} broken[1]"),
        ],
    );
}

/// On the stack that callers must give.
fn outcome(source: String) -> Result<Vec<u32>, Refusal> {
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    thread.spawn(move || summarize(Grammar::Python, &source).map(|it| it.broken)).unwrap().join().unwrap()
}

/// The lexer takes all that follows for one string, and the parser does not.
const UNCLOSED: &str = "f\"\"\"{\"\"\"\n";

#[test]
fn no_nesting_overflows_the_stack() {
    for link in ["-", "* ", "not ", "A**", "A if A else ", "lambda A=", "yield A,", "async ", "A.", "A=", "[']',"] {
        for (head, count) in [("", 10_000), ("", 60_000), (UNCLOSED, 60_000)] {
            let outcome = outcome(format!("{head}{}A = 1", link.repeat(count)));
            assert!(!outcome.is_ok_and(|broken| broken.is_empty()), "{link}");
        }
    }
    assert!(outcome("yield A,".repeat(20_000) + &"lambda A=".repeat(10_000)).is_err());
    let blocks = |depth| (0..depth).map(|level| format!("{}def f():\n", " ".repeat(level))).collect::<String>();
    assert_eq!(outcome(blocks(500)), Ok(vec![500]));
    assert_eq!(outcome(blocks(1_500)), Err(Refusal::TooDeep));
}

#[test]
fn what_takes_quadratic_time_is_refused() {
    for head in ["", UNCLOSED] {
        for opener in ["f'}}{", "1.jf'}}{", "0xat'{\"}\"+"] {
            let strings = format!("{head}{}a{}", opener.repeat(10_000), "=}'".repeat(10_000));
            assert_eq!(outcome(strings), Err(Refusal::TooDeep), "{opener}");
        }
        let gap = format!("{head}{}{}def f(): pass", "[']',".repeat(10_000), "\n".repeat(50_000));
        assert_eq!(outcome(gap), Err(Refusal::TooDeep));
    }
    assert_eq!(outcome("some words of no program\n".repeat(3_000)), Err(Refusal::Garbled));
}

#[test]
fn long_valid_code_is_read() {
    let line = "a = {'t': 1, 'list': [f\"{b['c']:>{d}} 'e' {{}}\", lambda: -1]}  # f'\n";
    assert_eq!(outcome(line.repeat(8_000)), Ok(vec![]));
}
