//! Network, through the public library and the command line.

mod checkers;
mod commands;
mod game;
mod play;
mod position;
mod reference;
mod support;
