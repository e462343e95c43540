//! Typed settings, from `artk/autogen.config.yml` and `journeys/journeys.config.yml`.

mod journeys;
mod settings;

pub use journeys::*;
pub use settings::*;

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub settings: Settings,
    pub journeys: JourneysConfig,
}
