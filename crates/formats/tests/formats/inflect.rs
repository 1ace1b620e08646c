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

#[test]
fn earlier_versions() {
    check(mongoose_collection, "Virus>viruses Cactus>cacti Human>humans");
    assert_eq!(mongoose_earlier_collection("Rotavirus"), Some(("9", "rotaviri".to_owned())));
    check(laravel_plural_studly, "HomeStadium>HomeStadiums Podium>Podia");
    assert_eq!(laravel_earlier_plural_studly("HomeStadium"), Some(("2.1", "HomeStadia".to_owned())));
    check(sequelize_plural, "GPS>GPs BOXES>BOXES");
}

#[test]
fn words() {
    check(flask_sqlalchemy_snake, "CO2Probe>co2_probe A1BTest>a1_b_test GPSFix>gps_fix");
    check(flask_sqlalchemy_2_snake, "CO2Probe>c_o2_probe GPSFix>gps_fix PlotID>plotID");
    check(peewee_snake, "A1BTest>a1_b_test Seed_Tray>seed_tray");
    check(|name| SnakeCase::default().apply(name), "plotGPSFix2>plot_gpsfix2");
    check(typeorm_shorten, "garden_plot_seedTrays>gar_plo_seTr");
}
