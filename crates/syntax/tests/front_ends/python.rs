use cr_syntax::Grammar;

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
fn what_the_grammar_gets_wrong() {
    check(
        Grammar::Python,
        &[
            ("type(x).a = 1\ntype B = C", "type(x).a = 1; type B = C"),
            ("def f[T = int](a): pass", "fn f(a) {}"),
            ("lazy import a\nlazy from b import c", "import a as a; import b:c as c"),
            ("def f():\n    a = (b.\n  c())\n    d()", "fn f() {a = b.c()@3; d()@4}"),
        ],
    );
}
