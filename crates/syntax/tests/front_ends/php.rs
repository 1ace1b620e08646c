use cr_syntax::Grammar;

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
fn what_the_grammar_rejects() {
    check(
        Grammar::Php,
        &[
            (r#"f("$a->class");"#, r"\f(concat(a.class))"),
            ("(void) f('(void)');", r"\f('(void)')"),
            (
                "class A { function __construct(final public B $b, final C $c) {} }",
                r"Concrete A {Constructor __construct(promoted b: \B, promoted c: \C) {}}",
            ),
        ],
    );
}
