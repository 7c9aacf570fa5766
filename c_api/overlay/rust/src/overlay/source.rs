//! Where a zoo's files come from. The core decides which to fetch, checks them and keeps them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ring::digest::{Context, SHA256};
use ureq::Agent;
use ureq::tls::TlsConfig;
use zip::ZipArchive;

use super::failure;
use crate::{Error, Result, sys};

#[derive(Debug)]
pub(super) enum Source {
    Folder(PathBuf),
    Archive {
        file: PathBuf,
        prefix: String,
    },
    Server {
        agent: Agent,
        base: String,
        query: String,
    },
}

impl Source {
    pub(super) fn at(location: &Path, timeout: Duration) -> Result<Self> {
        let text = location.to_str().unwrap_or_default();
        let scheme = text
            .split_once("://")
            .map(|parts| parts.0.to_ascii_lowercase());
        if let Some(scheme @ ("http" | "https")) = scheme.as_deref() {
            let (base, query) = text.split_at(text.find('?').unwrap_or(text.len()));
            return Ok(Self::Server {
                agent: agent(scheme == "https", timeout),
                base: base.strip_suffix('/').unwrap_or(base).into(),
                query: query.into(),
            });
        }
        let (file, inside) = match text.rsplit_once("!/") {
            Some((file, inside)) if Path::new(file).is_file() => {
                (Path::new(file), inside.trim_matches('/'))
            }
            _ => (location, ""),
        };
        let file = path::absolute(file)
            .map_err(|error| refusal(format!("cannot open '{text}'"), &error))?;
        if !file.is_file() {
            return Ok(Self::Folder(file));
        }
        let prefix = format!("{inside}/").trim_start_matches('/').into();
        Ok(Self::Archive { file, prefix })
    }

    pub(super) fn fetch(&self, path: &str, destination: &str, most: i64) -> Result<()> {
        let copied = self.copy(path, destination, most.unsigned_abs());
        copied.map_err(|error| refusal(format!("cannot fetch {}", self.address(path)), &error))
    }

    fn address(&self, path: &str) -> String {
        match self {
            Self::Folder(folder) => folder.join(path).display().to_string(),
            Self::Archive { file, prefix } => format!("{}!/{prefix}{path}", file.display()),
            Self::Server { base, .. } => format!("{base}/{path}"),
        }
    }

    fn copy(&self, path: &str, destination: &str, most: u64) -> io::Result<()> {
        let save = |from: &mut dyn Read| {
            io::copy(&mut from.take(most), &mut File::create(destination)?).map(drop)
        };
        match self {
            Self::Folder(folder) => save(&mut File::open(folder.join(path))?),
            Self::Archive { file, prefix } => {
                save(&mut ZipArchive::new(File::open(file)?)?.by_name(&format!("{prefix}{path}"))?)
            }
            Self::Server { agent, query, .. } => {
                let request = agent.get(escaped(&(self.address(path) + query)));
                let response = request.call().map_err(ureq::Error::into_io)?;
                match response.status().as_u16() {
                    200 => save(&mut response.into_body().into_reader()),
                    status => Err(io::Error::other(format!("HTTP status {status}"))),
                }
            }
        }
    }
}

/// One that starts with HTTPS follows no redirect away from it.
fn agent(secure: bool, timeout: Duration) -> Agent {
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = Agent::config_builder()
        .tls_config(
            TlsConfig::builder()
                .unversioned_rustls_crypto_provider(provider)
                .build(),
        )
        .https_only(secure)
        .http_status_as_error(false)
        .max_idle_connections(0)
        .timeout_resolve(Some(timeout))
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout))
        .timeout_per_write(Some(timeout));
    config.build().into()
}

/// Escapes spaces and accents, and leaves the escapes that are there.
fn escaped(address: &str) -> String {
    let escape = |byte: u8| match byte {
        b'!'..=b'~' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    address.bytes().map(escape).collect()
}

pub(super) fn sha256(file: &str, result: &mut [u8]) -> Result<()> {
    let hashed = File::open(file).and_then(|mut opened| {
        let (mut context, mut buffer) = (Context::new(&SHA256), vec![0; 1 << 16]);
        while let count @ 1.. = opened.read(&mut buffer)? {
            context.update(&buffer[..count]);
        }
        result.copy_from_slice(context.finish().as_ref());
        Ok(())
    });
    hashed.map_err(|error| refusal(format!("cannot compute the checksum of {file}"), &error))
}

fn refusal(what: String, error: &io::Error) -> Error {
    let why = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        io::ErrorKind::UnexpectedEof => format!("it ended too soon ({error})"),
        _ => error.to_string(),
    };
    failure(sys::ND_ERROR_IO, format!("{what}: {why}"))
}
