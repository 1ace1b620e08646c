use cr_syntax::{Grammar, Refusal};

use crate::bad_input::outcome;
use crate::check;

#[test]
fn names() {
    check(
        Grammar::Php,
        &[
            (
                r"namespace A; use B\{C, D as E, function f}; use const G\H; new c; new E\F; f(H); g(I, \J::class, namespace\K::L);",
                r"New \B\C(); New \B\D\F(); \B\f(\G\H); \A\g|g(\A\I|I, \J, \A\K.L)",
            ),
            (r"use function A\b, A\c; c();", r"\A\c()"),
            (
                r"namespace A { const B = __NAMESPACE__ . '\C'; } namespace { define('D', TRUE); }",
                r"const A\B = 'A\C'; const D = true",
            ),
            (
                "namespace A; isset($a::$b, $a::class, static::class, self::C, parent::d(), new static, __DIR__, Null);",
                r"\isset(a.b, a.class, CalledClass, OwnClass.C, Super.d(), New CalledClass(), __dirname, null)",
            ),
        ],
    );
}

#[test]
fn strings() {
    check(
        Grammar::Php,
        &[
            (
                r#"f('a\n\'', "a\n\d$b->c{$d['e']}$f[g]${h}", 'a' . $b . 'c' . 'd', 017);"#,
                r"\f('a\n'', concat('a⏎\d', b.c, d['e'], f['g'], h), concat('a', b, 'cd'), 15)",
            ),
            ("$a = <<<SQL\r\n  a {$b}\r\n   c\r\n  SQL;", "a = concat('a ', b, '⏎ c')"),
            ("$a = <<<'X'\n  a $b\\n\n  X;", r"a = 'a $b\n'"),
        ],
    );
}

#[test]
fn expressions_and_statements() {
    check(
        Grammar::Php,
        &[
            (
                "$a[] = ['b' => 1, 2, ...$c]; list(, $d) = [1]; ['e' => $f] = $g; $h .= 'i';",
                "a[] = {b: 1, 2, *c}; [_, d] = [1]; {e: f} = g; h = concat(h, 'i')",
            ),
            (
                "$a?->b(c: 1, ...$d)->$e()->{'f'}; $g = $this->h(...); $a |> f(...); new A()->b();",
                r"a.b(c: 1, *d)[e]()['f']; g = Reference This.h(); \f(a); New \A().b()",
            ),
            (
                "$a = match ($b) { 1, 2 => (int) $c, default => $d ?: @$e };",
                "a = (Or(Equal(b, 1), Equal(b, 2)) ? c : Or(d, e))",
            ),
            (
                "if ($a): ?> <p> <?php f(); elseif (!$b): die('c'); else: throw $d; endif;",
                r"if a {\f()} else {if not(b) {throw 'c'} else {throw d}}",
            ),
            (
                "foreach ($a as $k => [$v]): require_once $v; endforeach; switch ($a) { case 1: f(); break; }",
                r"for k => [v] in a {include_once v}; if Equal(a, 1) {\f()}",
            ),
            (
                "$f = function ($a) use ($b, &$c) { global $d; yield from $e; }; $g = fn() => yield 1;",
                "f = gen Arrow f(a) outer d outer c {yield* e}; g = gen Arrow g() {return yield 1}",
            ),
            ("/** @var A $a */ $a = f(); /** @var B $b */ $b->c();", r"var a: \A = \f(); var b: \B = b; b.c()"),
        ],
    );
}

#[test]
fn classes() {
    check(
        Grammar::Php,
        &[
            (
                "#[A(1), B] abstract class C extends D implements E { use F; const G = 1; protected static ?H $h; abstract function i(): static; }",
                r"@New \A(1) @New \B() Abstract C extends \D implements \E uses \F {static G = 1; static h: \H; abstract fn i(): CalledClass {}}",
            ),
            (
                "class A { function __construct(#[B] private C|null $c = null, int ...$d) {} }",
                r"Concrete A {Constructor __construct(@New \B() promoted c: \C = null, Rest d: int) {}}",
            ),
            (
                "enum A: string { case B = 'b'; case C; } $a = new class(1) extends D {};",
                r"Enum A {static B = 'b'; static C = 'C'}; a = New Concrete  extends \D {}(1)",
            ),
            (
                "class A { public private(set) int $a { get => f(); } }",
                r"Concrete A {a: int; Getter a() {return \f()}}",
            ),
            (
                "class A { /** @var C<int, B> */ public C $a; /** @param B[]|null $b\n * @return $this */ function f(array $b) {} }",
                r"Concrete A {a: \C[[int, \B]]; fn f@2(b: [\B]): CalledClass {}}",
            ),
        ],
    );
}

#[test]
fn annotations() {
    check(
        Grammar::Php,
        &[
            (
                "use S\\Route; /**\n * @Route(\"/a\"\"\", name=\"x\",\n * methods={\"GET\"}, d={\"k\": A::B})\n * @Other(\"a\") a@Route\n */ function f() {}",
                r#"@New \S\Route('/a"', name: 'x', methods: ['GET'], d: {k: \A.B})@2 fn f@5() {}"#,
            ),
            (
                r"use D\M as ORM; /** @ORM\Entity @ORM\Table(i={@ORM\Index(u=true)}, c=B::class) */ #[C] class A {}",
                r"@New \D\M\Entity() @New \D\M\Table(i: [New \D\M\Index(u: true)], c: \B) @New \C() Concrete A {}",
            ),
        ],
    );
}

#[test]
fn old_and_new_syntax() {
    check(
        Grammar::Php,
        &[
            (r#"f("$a->class");"#, r"\f(concat(a.class))"),
            (r#"f("$a?->b ${c['d']} \{$e}");"#, r"\f(concat(a.b, ' ', c['d'], ' \{', e, '}'))"),
            ("$a =& new B($c{0}, &$d); class Match { var $e; }", r"a = New \B(c[0], d); Concrete Match {e}"),
            (r"use function A\{b, never as c,}; b(c());", r"\A\b(\A\never())"),
            ("(void) f('(void)');", r"\f('(void)')"),
            (
                "class A { function __construct(final public B $b, final C $c) {} }",
                r"Concrete A {Constructor __construct(promoted b: \B, promoted c: \C) {}}",
            ),
        ],
    );
}

#[test]
fn tags_and_what_is_no_code() {
    check(
        Grammar::Php,
        &[
            ("?><?xml a?><? f(); ?> /* <?= g() ?><?php/**/h() // ?> <?PHP i();", r"\f(); \g(); \h(); \i()"),
            ("/** @var A $a */ ?> <p> <?= $a->b() ?>", r"var a: \A = a; a.b()"),
            ("f('\0');\x0c __halt_compiler(); g(((", "\\f('\0')"),
            ("class A { /** @var B */ public $a, /* c */ $b; public $c; }", r"Concrete A {a: \B; b: \B; c}"),
            (r"/** @A\B */ final class C {}", r"@New \A\B() Concrete C {}"),
        ],
    );
}

#[test]
fn what_only_the_compiler_minds_is_no_syntax_error() {
    let source = format!("class A {{ {} }} break; self::f(a: 1, 2)", "function f() {} ".repeat(500));
    assert_eq!(outcome(Grammar::Php, source.clone()), Ok(vec![]));
    assert_eq!(outcome(Grammar::Php, source + ";\nf(1 2)"), Ok(vec![2]));
}

#[test]
fn common_damage_costs_only_its_line() {
    check(
        Grammar::Php,
        &[
            ("$a = new A()\n$a->b('c');", r"a = New \A(); a.b('c')@2 broken[1]"),
            ("f('a);\ng('b');\nh();", r"\g('b')@2; \h()@3 broken[1]"),
            ("f('/a', function () {\n  g(1 2);\n});", r"\f('/a', Arrow () {\g(1, 2, *?())@2}) broken[2]"),
            (
                "class A {\n  function f() {\n    $this->\n  }\n  function g() {}\n}",
                "Concrete A {fn f@2() {}; fn g@5() {}} broken[3]",
            ),
            ("if ($a): ?> <p> <?php f(; ?> <?php endif; g();", r"if a {\f(*?())}; \g() broken[1]"),
        ],
    );
}

#[test]
fn a_text_beside_an_error_is_not_trusted() {
    check(
        Grammar::Php,
        &[
            ("f('/a' '/b');", r"\f(?(), ?(), *?()) broken[1]"),
            ("$a = '/a' . ;", "a = ?() broken[1]"),
            ("f(['a' => 'b' 'c'], 'd');", r"\f({a: ?(), 'c', *?()}, 'd') broken[1]"),
            ("f('open", r"\f(?(), *?()) broken[1]"),
        ],
    );
}

#[test]
fn what_the_parser_checks_in_quadratic_time_is_refused() {
    for (head, piece, count, tail) in [
        ("function f(", "$a,", 40_000, ") {}"),
        ("function f(", "A|", 40_000, "B $a) {}"),
        ("enum A: int {", "case A = 1;", 40_000, "}"),
        ("", "static $a;", 40_000, ""),
        ("", "a: ", 40_000, ""),
        ("", "f(strlen($a)[0]);", 40_000, ""),
        ("", "function f() {} g();", 40_000, ""),
        ("$a", "?->b(...)", 40_000, ""),
        ("", "!", 2_000, "1 && 1"),
        ("\"", "$a[", 40_000, "\""),
    ] {
        let source = format!("{head}{}{tail}", piece.repeat(count));
        assert_eq!(outcome(Grammar::Php, source), Err(Refusal::TooSlow), "{piece}");
    }
    assert_eq!(outcome(Grammar::Php, "some words ".repeat(10_000)), Err(Refusal::Garbled));
}

#[test]
fn long_files_are_read_on_a_stack_that_holds() {
    for (head, piece, tail) in [
        ("", "/* a */ f($a, $b && !$c);", ""),
        ("f(array(", "'a' => [1],", "))"),
        ("$a[] = A", " OR A", ""),
        ("const A = 1", " + 1", ""),
    ] {
        assert_eq!(outcome(Grammar::Php, format!("{head}{}{tail}", piece.repeat(60_000))), Ok(vec![]), "{piece}");
    }
    for piece in ["PRINT ", "$", "(int)", "fn() => ", "\"{$a[", "\x01 "] {
        assert_ne!(outcome(Grammar::Php, piece.repeat(60_000)), Ok(vec![]), "{piece}");
    }
}
