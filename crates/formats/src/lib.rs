//! Pure readers of outside formats. Nothing here does I/O or knows of a repository.

pub mod inflect;
pub mod prisma;
pub mod route;
pub mod sql;
pub mod yaml;
