//! Azure DevOps: its work item API, and the way from a work item's text to test cases, features and Journeys.
//!
//! Only `transport` and `api` talk to the service, and nothing is written without a [`consent::Permit`].

mod api;
pub mod attachment;
mod code_delta;
mod connection;
pub mod consent;
pub mod criteria;
pub mod dedup;
pub mod draft;
pub mod gap;
pub mod item;
mod parameters;
mod rich_text;
mod steps;
pub mod test_case;
mod text;
mod transport;

pub use connection::Connection;
pub use rich_text::plain as plain_text;
pub use transport::Client;
