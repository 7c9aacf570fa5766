//! Finding, loading and publishing models by name.

use std::cell::Cell;
use std::path::Path;
use std::time::Duration;

use super::source::{Source, sha256};
use crate::{Catalog, Error, Model, Result, rt};

/// A model that can be loaded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ZooEntry {
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: String,
    /// What it is for.
    pub task: String,
}

/// The models that one index lists. Any number of threads may use it, and its models outlive it.
#[derive(Debug)]
pub struct ModelZoo {
    source: Source,
    catalog: Catalog,
}

impl ModelZoo {
    /// Reads the index in a folder, in a jar or zip (perhaps followed by `!/folder`), or at an HTTP
    /// or HTTPS address. It uses the default cache, and a server may be silent for 30 seconds.
    pub fn open(location: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(location, None, Duration::from_secs(30))
    }

    /// As `open`. `cache` is where checked copies of the zoo's files are kept.
    pub fn open_with(
        location: impl AsRef<Path>,
        cache: Option<&Path>,
        timeout: Duration,
    ) -> Result<Self> {
        if timeout.is_zero() {
            return Err(rt::invalid("timeout must be positive"));
        }
        let location = location.as_ref();
        let source = Source::at(location, timeout)?;
        let catalog = surfacing(|status| {
            let fetch = |path: &str, to: &str, most| status(source.fetch(path, to, most));
            Catalog::new_with(&location.to_string_lossy(), fetch, cache)
        })?;
        Ok(Self { source, catalog })
    }

    /// Every model, by name and then from the highest version down.
    pub fn list(&self) -> Result<Vec<ZooEntry>> {
        self.list_with(None, None, None)
    }

    /// The models that match. `None` matches anything.
    pub fn list_with(
        &self,
        name: Option<&str>,
        version: Option<&str>,
        task: Option<&str>,
    ) -> Result<Vec<ZooEntry>> {
        let found = self.catalog.find_with(name, version, task)?;
        let rows = found.names.into_iter().zip(found.versions).zip(found.tasks);
        Ok(rows
            .map(|((name, version), task)| ZooEntry {
                name,
                version,
                task,
            })
            .collect())
    }

    /// Loads the highest version of a model.
    pub fn load(&self, name: &str) -> Result<Model> {
        self.load_with(Some(name), None, None)
    }

    /// Loads the highest version of the one model that matches. `None` matches anything.
    pub fn load_with(
        &self,
        name: Option<&str>,
        version: Option<&str>,
        task: Option<&str>,
    ) -> Result<Model> {
        surfacing(|status| {
            self.catalog.load_with(
                |path, to, most| status(self.source.fetch(path, to, most)),
                |file, result| status(sha256(file, result)),
                name,
                version,
                task,
            )
        })
    }
}

impl Model {
    /// Adds the model to the zoo in a folder, which is made if need be. A version is never replaced.
    pub fn publish(&self, folder: impl AsRef<Path>) -> Result<()> {
        surfacing(|status| self.publish_with(folder, |file, result| status(sha256(file, result))))
    }
}

/// Makes a call whose callbacks turn their results into statuses. Their error replaces the core's.
fn surfacing<T>(call: impl FnOnce(&dyn Fn(Result<()>) -> i32) -> Result<T>) -> Result<T> {
    let cause: Cell<Option<Error>> = Cell::new(None);
    let result = call(&|outcome| match outcome {
        Ok(()) => 0,
        Err(error) => {
            cause.set(Some(error));
            -1
        }
    });
    result.map_err(|error| cause.take().unwrap_or(error))
}
