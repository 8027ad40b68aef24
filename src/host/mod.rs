//! All that needs a process, a socket or a file to write: the engine's stdin and stdout, the
//! referee, and the board's server.

pub mod arena;
pub mod codingame;
pub mod files;
pub mod http;
pub mod results;
pub mod serve;
