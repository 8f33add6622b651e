//! Network, through the public library and the command line.

mod checkers;
mod commands;
mod position;
mod reference;
mod support;
