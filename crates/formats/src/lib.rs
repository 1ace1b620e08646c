//! Pure readers of outside formats. Nothing here does I/O or knows of a repository.

pub mod dotenv;
pub mod graphql;
pub mod helm;
pub mod inflect;
pub mod nginx;
pub mod prisma;
pub mod properties;
pub mod protobuf;
pub mod route;
pub mod sql;
pub mod text;
mod tokens;
pub mod xml;
pub mod yaml;
