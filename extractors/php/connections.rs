//! Database connections that the program opens itself.

use cr_resolve::Part;

use super::environment::as_deployed;
use crate::machinery::prelude::*;

pub fn install(kit: &mut Kit) {
    kit.on("Pdo", |cx, call| {
        let dsn = call.arguments().get(0, "dsn")?;
        dsn.alternatives().iter().filter_map(Value::as_text).for_each(|dsn| connect_by_dsn(cx, dsn, None));
        None
    });
    for path in ["pg_connect()", "pg_pconnect()"] {
        kit.on(path, |cx, call| {
            connect_by_dsn(cx, call.arguments().at(0)?.as_text()?, Some("postgres"));
            None
        });
    }
    kit.on("Mysqli", |cx, call| {
        let given = call.arguments();
        let settings = cx.address_of(given.get(0, "hostname")?, given.get(4, "port"), given.get(3, "database"));
        cx.connects(Connection { technology: Some("mysql".to_owned()), settings, ..Connection::default() });
        None
    });
    for path in
        [r"Doctrine\DBAL\DriverManager.getConnection()", r"Illuminate\Database\Capsule\Manager().addConnection()"]
    {
        kit.on(path, |cx, call| {
            let settings = call.arguments().at(0)?.clone();
            let technology = settings.get("driver").and_then(|it| as_deployed(cx, &it)).map(|it| technology_of(&it));
            technology.is_some().then(|| cx.connects(Connection { technology, settings, ..Connection::default() }));
            None
        });
    }
}

/// The kind of database behind a driver of PDO, Laravel or Doctrine.
pub fn technology_of(driver: &str) -> String {
    match driver.trim_start_matches("pdo_") {
        "pgsql" => "postgres",
        "mysqli" | "mariadb" => "mysql",
        "sqlite3" => "sqlite",
        "sqlsrv" | "dblib" => "mssql",
        "oci" | "oci8" => "oracle",
        other => other,
    }
    .to_owned()
}

/// `mysql:host=db;dbname=shop`, or PostgreSQL's `host=db dbname=shop`.
fn connect_by_dsn(cx: &Cx, dsn: &Text, technology: Option<&str>) {
    // A variable that holds the whole of it is read as the repository sets it.
    let is_whole = matches!(dsn.parts().collect::<Vec<_>>()[..], [Part::Env { .. }]);
    let deployed = as_deployed(cx, &dsn.clone().into()).map(|text| Text::from(text.as_str()));
    let dsn = deployed.clone().filter(|_| is_whole).unwrap_or_else(|| dsn.clone());
    let driver = deployed.unwrap_or_else(|| dsn.clone()).to_string();
    let driver = driver.split_once(':').map(|(driver, _)| driver).filter(|it| it.chars().all(char::is_alphanumeric));
    let Some(technology) = technology.map(str::to_owned).or(driver.map(technology_of)) else { return };
    let settings = field(&dsn, "host=")
        .map(|host| cx.address_of(&host, field(&dsn, "port=").as_ref(), field(&dsn, "dbname=").as_ref()));
    cx.connects(Connection {
        technology: Some(technology),
        settings: settings.unwrap_or_default(),
        ..Connection::default()
    });
}

fn field(dsn: &Text, key: &str) -> Option<Value> {
    let mut parts = dsn.parts().skip_while(|part| !matches!(part, Part::Literal(text) if text.contains(key)));
    let Part::Literal(first) = parts.next()? else { return None };
    let mut value = Vec::new();
    for part in [Part::Literal(first.split_once(key)?.1.into())].into_iter().chain(parts) {
        if let Part::Literal(text) = &part
            && let Some((end, _)) = text.split_once([';', ' '])
        {
            value.push(Part::Literal(end.into()));
            break;
        }
        value.push(part);
    }
    Some(Text::from_parts(value).into())
}
