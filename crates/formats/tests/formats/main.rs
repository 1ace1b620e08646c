mod contracts;
mod deployment;
mod inflect;
mod prisma;
mod route;
mod sql;
mod yaml;
