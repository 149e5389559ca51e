//! The static site, in the forms that it ships in: a folder, one file, and an npm package.

mod catalogue;
mod folder;
mod manifest;
mod modules;
mod package;
mod page;
mod single;

use crate::{Config, games::entry::GameEntry};
use anyhow::Context;
use bytes::Bytes;
use catalogue::Catalogue;
use std::{collections::BTreeMap, fs, path::Path};

/// Everything in it has a hash of its contents in its path, and so may be cached for good.
pub const HASHED_FOLDER: &str = "assets/";
pub const INDEX: &str = "index.html";

/// By path.
pub type Files = BTreeMap<String, Bytes>;

/// What an export is for.
#[derive(Clone, Copy)]
pub enum Form {
    /// A file host, or the relay itself.
    Folder,
    /// Opening from disk.
    SingleFile,
    /// A bundler.
    Package,
}

pub fn build(form: Form, games: &[GameEntry], relay: Option<&str>, config: &Config) -> Files {
    let catalogue = Catalogue::new(games, relay, config);
    match form {
        Form::Folder => folder::build(catalogue, config),
        Form::SingleFile => single::build(&catalogue, config),
        Form::Package => package::build(catalogue),
    }
}

/// Hashed files go first, so that a site that is being served never names one that is not there yet.
pub fn write(files: &Files, folder: &Path) -> anyhow::Result<()> {
    if files.contains_key(package::DESCRIPTION) {
        package::check_folder(folder)?;
    }
    let (hashed, entries): (Vec<_>, Vec<_>) =
        files.iter().partition(|(name, _)| name.starts_with(HASHED_FOLDER));
    for (name, contents) in hashed.into_iter().chain(entries) {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, contents))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

pub fn hash(contents: &[u8]) -> String {
    sha1_smol::Sha1::from(contents).digest().to_string()[..12].to_owned()
}
