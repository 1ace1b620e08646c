use cr_formats::route::Syntax::{self, *};
use cr_formats::route::{expand, expand_with_defaults};

const CASES: &[(Syntax, &str, &str)] = &[
    (Express, "", "/"),
    (Express, "a//:id(\\d+)/", "/a/{id}"),
    (Express, "/a/:x?/:y?", "/a /a/{x} /a/{x}/{y}"),
    (Express, "/:file.:ext?", "/{file} /{file}.{ext}"),
    (Express, "/:from-:to", "/{from}-{to}"),
    (Express, "/a/:rest*", "/a /a/{rest}"),
    (Express, "/a/:rest+", "/a/{rest}"),
    (Express, "/a/*", "/a/{wildcard}"),
    (Express, "/a/(.*)", "/a/{wildcard}"),
    (Express, "/a/*rest", "/a/{rest}"),
    (Express, "/a/{*rest}", "/a /a/{rest}"),
    (Express, "/a{/:id}/b", "/a/b /a/{id}/b"),
    (Express, "/a(/x)?", "/a /a/x"),
    (Express, "/(a|b)/c\\:d", "/a/c:d /b/c:d"),
    (Express, "/colou?r/?", "/color /colour"),
    (Fastify, "/a::b/:id(^\\d+).png/:x?", "/a:b/{id}.png /a:b/{id}.png/{x}"),
    (Hono, "/a:b/:date{[0-9]{4}/.+}/:x?", "/a:b/{date} /a:b/{date}/{x}"),
    (Next, "/(shop)/@modal/a/[id]/[[...rest]]", "/a/{id} /a/{id}/{rest}"),
    (Laravel, "a/{post:slug}/{x?}/{y?}", "/a/{post} /a/{post}/{x} /a/{post}/{x}/{y}"),
    (Laravel, "{x?}/a", "/{x}/a"),
    (Symfony, "/a/{n<\\d{2}>?1}.{_format?json}", "/a /a/{n} /a/{n}.{_format}"),
    (Symfony, "/{a<x?>}/{!b?1}/{c:entity}", "/{a}/{b}/{c}"),
    (Slim, "/a[/{y:[0-9]{4}}[/{m}]]", "/a /a/{y} /a/{y}/{m}"),
    (Braces, "/a/{p:path}/{n:\\d{2}}:run", "/a/{p}/{n}:run"),
    (Angle, "<int:a>/<any(x,y):b>/<c>", "/{a}/{b}/{c}"),
    (Regex, r"^api/^a/(?P<id>[^/.)]+)\.(?P<format>json|xml)/?$", "/api/a/{id}.{format}"),
    (Regex, r"^a/(?:page-(?P<n>\d+)/)?$", "/a /a/page-{n}"),
    (Regex, r"^\/(a|b)\/(\d{4}-\d+)\/[a-z]\w*\/.*", "/a/{param}/{param}/{wildcard} /b/{param}/{param}/{wildcard}"),
    (Regex, r"^(?!admin)favicon.ico\Z", "/favicon.ico"),
    (Canonical, "/a/{id}/", "/a/{id}"),
];

#[test]
fn patterns_expand() {
    for (syntax, pattern, expected) in CASES {
        assert_eq!(expand(pattern, *syntax).join(" "), *expected, "{syntax:?} {pattern}");
    }
    assert_eq!(expand_with_defaults("/a/{page}", Symfony, &["page"]).paths, ["/a", "/a/{page}"]);
}

#[test]
fn holes_pass_through_every_syntax() {
    for (syntax, ..) in CASES {
        assert_eq!(expand("{env:BASE}/a/{?config.x()}", *syntax), ["/{env:BASE}/a/{?config.x()}"]);
    }
}

#[test]
fn broken_and_huge_patterns_stay_bounded() {
    for (syntax, pattern, _) in CASES {
        for end in 0..pattern.len() {
            assert!(!expand(&pattern[..end], *syntax).is_empty());
        }
    }
    assert_eq!(expand(&"/(a|b)".repeat(40), Express).len(), 64);
    assert_eq!(expand(&format!("{}a{}", "(".repeat(5000), ")".repeat(5000)), Regex).len(), 1);
}
