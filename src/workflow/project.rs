//! A user's repository: its root, its config and its Journeys.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::config::Config;
use crate::source::Diagnostic;

/// Where the project is. Every command takes these.
#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Location {
    /// The project's root [default: the nearest folder, from here upwards, that has a config]
    #[arg(short = 'd', long = "root", visible_alias = "dir", value_name = "DIR")]
    pub root_dir: Option<String>,
    /// The config file [default: artk/autogen.config.yml]
    #[arg(short = 'c', long = "config", value_name = "FILE")]
    pub config_path: Option<String>,
}

/// Which Journeys a command takes. With nothing set, all that are ready.
#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Selection {
    /// One Journey, by ID.
    #[arg(skip)]
    pub journey_id: Option<String>,
    /// A Journey's ID; repeatable
    #[arg(short = 'j', long = "journey", value_name = "ID", value_delimiter = ',')]
    pub journey_ids: Vec<String>,
    /// Journey files, folders or globs
    pub paths: Vec<String>,
    /// Only Journeys of this tier
    #[arg(long)]
    pub tier: Option<String>,
    /// Only Journeys of this scope
    #[arg(long)]
    pub scope: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Project {
    /// Absolute.
    pub root: PathBuf,
    pub config: Config,
    /// Findings from reading the config files.
    pub warnings: Vec<Diagnostic>,
}
