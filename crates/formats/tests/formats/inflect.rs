use cr_formats::inflect::*;

fn check(inflect: fn(&str) -> String, pairs: &str) {
    for (word, expected) in pairs.split(' ').filter_map(|pair| pair.split_once('>')) {
        assert_eq!(inflect(word), expected);
    }
}

#[test]
fn mongoose() {
    check(
        mongoose_collection,
        "Person>people Status>status OrderStatus>orderstatuses Index>indexes Log2>log2 Data>datas",
    );
}

#[test]
fn sequelize() {
    check(sequelize_plural, "Person>People Category>Categories Index>Indices Metadata>Metadata Equipment>Equipment");
    check(sequelize_singular, "People>Person Statuses>Status Address>Address Movies>Movie");
    check(sequelize_underscore, "OrderLines>order_lines APIKey>a_p_i_key");
}

#[test]
fn laravel() {
    let table = |model: &str| laravel_snake(&laravel_plural_studly(model));
    check(table, "Person>people UserFeedback>user_feedback Human>humans Quiz>quizzes Media>media OAuthKey>o_auth_keys");
    check(laravel_singular, "categories>category statuses>status caches>cache addresses>address news>news menus>menu");
}
