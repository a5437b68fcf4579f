//! `cubenet::report`, as released in 0.1.0.

use std::error::Error;
use std::fmt::{Debug, Display};

use cubenet::plot::{Axis, Figure, PlotError, Style, Table};
use cubenet::report::{
    Page, Picture, Player, ReportError, Scene, Show, Traffic, latex, markdown, rounded,
};
use cubenet::simulation::exchange::{CollisionModel, Task};
use cubenet::simulation::verify::Trace;
use cubenet::topology::{Network, Node};
use serde::Serialize;

fn the_page() {
    fields! {
        Page => title: String, notes: Vec<String>, figures: Vec<(String, String)>,
            players: Vec<Player>, table: (Table, String), facts: Vec<(String, String)>,
            source: Option<String>
    }
    implements! { Page: Clone, Debug, Default, Send, Sync }
    let _: fn(&Page) -> String = Page::html;
}

fn the_picture() {
    fields! {
        Picture => show: Show, route: Vec<Node>, x_axis: Axis, value_axis: Axis,
            title: Option<String>, style: Style
    }
    implements! { Picture: Clone, Debug, Default, PartialEq, Send, Sync }
    let _: fn(&Picture, &Scene, Option<&Traffic>) -> Result<Figure, ReportError> = Picture::draw;
}

fn the_player() {
    implements! { Player: Clone, Debug, Send, Sync }
    let _: u64 = Player::MAX_NODES;
    let _: fn(&str, &Scene, &Traffic) -> Result<Player, ReportError> = Player::new;
    let _: fn(&Player) -> usize = Player::bytes;
}

fn the_report_error() {
    let _: fn(ReportError) -> Option<(&'static str, u64, u64)> = |value| match value {
        ReportError::TooLarge { what, count, limit, .. } => Some((what, count, limit)),
        _ => None,
    };
    let _: fn(String) -> ReportError = ReportError::Invalid;
    let _: fn(PlotError) -> ReportError = ReportError::Plot;
    implements! {
        ReportError: Clone, Debug, Display, Error, From<PlotError>, PartialEq, Send, Sync
    }
}

fn the_scene() {
    implements! {
        Scene: Clone, Debug, Default, PartialEq, Send, Serialize, Sync, serde::de::DeserializeOwned
    }
    let _: u64 = Scene::MAX_NODES;
    let _: fn(&Network) -> Result<Scene, ReportError> = Scene::of;
    let _: fn(&mut Scene, &[Task]) = Scene::add_tasks;
    let _: fn(&Scene) -> u64 = Scene::nodes;
    let _: fn(&Scene) -> Result<Network, ReportError> = Scene::network;
    fn add_busy(this: &mut Scene, nodes: impl IntoIterator<Item = Node>) {
        Scene::add_busy(this, nodes)
    }
    fn add_group(this: &mut Scene, name: impl ToString, nodes: impl IntoIterator<Item = Node>) {
        Scene::add_group(this, name, nodes)
    }
    fn set_loads(this: &mut Scene, loads: impl IntoIterator<Item = (Node, Node, f64)>) {
        Scene::set_loads(this, loads)
    }
}

fn the_show() {
    variants! { Show: Groups, Load, Collisions, SpaceTime }
    implements! { Show: Clone, Copy, Debug, Default, Eq, PartialEq, Send, Sync }
    let _: &[(&str, Show)] = Show::ALL;
}

fn the_traffic() {
    implements! { Traffic: Clone, Debug, Send, Sync }
    let _: fn(&Scene, Trace, Vec<String>, CollisionModel) -> Result<Traffic, ReportError> =
        Traffic::new;
    let _: fn(&Traffic, Node, Node) -> Option<Vec<Node>> = Traffic::path;
}

fn functions_and_constants() {
    let _: fn(&Table) -> String = latex;
    let _: fn(&Table) -> String = markdown;
    let _: fn(&str, u8) -> String = rounded;
}
