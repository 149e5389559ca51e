//! The registry in Redis or Valkey. Each call is one run of `registry.lua`.

use super::Reply;
use crate::system::lock;
use anyhow::{Context, Result, anyhow, ensure};
use redis::{
    AsyncConnectionConfig, Client, ErrorKind, FromRedisValue, IntoConnectionInfo, ProtocolVersion,
    RedisError, Script, ServerErrorKind, ToRedisArgs, aio::MultiplexedConnection,
};
use std::{fmt, sync::Mutex, time::Duration};

/// This is well under the 5 s for which a page waits for its welcome.
const TIMEOUT: Duration = Duration::from_secs(2);
/// This error never quotes the address, which may hold a password.
const NO_ADDRESS: &str = "redis is not an address such as redis://:PASSWORD@HOST:6379, or rediss:// for TLS; \
                          in a password, write # as %23, / as %2F, ? as %3F and % as %25";

pub struct RedisRegistry {
    client: Client,
    lease: Duration,
    script: Script,
    /// The connection is dropped after any error, so that one which has died silently is replaced too.
    connection: Mutex<Option<MultiplexedConnection>>,
}

impl RedisRegistry {
    /// Checks the address. The connection is made at the first call.
    pub fn new(url: &str, lease: Duration) -> Result<Self> {
        // With one of these characters in it, a piece of the password would be taken for the host, and shown.
        let login = url.split_once("://").and_then(|(_, rest)| rest.rsplit_once('@'));
        ensure!(!url.contains('#') && login.is_none_or(|(login, _)| !login.contains(['/', '?'])), NO_ADDRESS);
        let info = url.trim().into_connection_info().ok().context(NO_ADDRESS)?;
        // A server that lacks RESP3 quotes the `HELLO` command in its error, password and all.
        let settings = info.redis_settings().clone().set_protocol(ProtocolVersion::RESP2);
        let client = Client::open(info.set_redis_settings(settings))?;
        Ok(Self {
            client,
            lease,
            script: Script::new(include_str!("registry.lua")),
            connection: Mutex::default(),
        })
    }

    /// Returns the server's host and port, without the password.
    pub fn address(&self) -> String {
        self.client.get_connection_info().addr().to_string()
    }

    async fn connect(&self) -> Result<MultiplexedConnection, RedisError> {
        if let Some(connection) = lock(&self.connection).clone() {
            return Ok(connection);
        }
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(TIMEOUT))
            .set_response_timeout(Some(TIMEOUT));
        let mut connection = self.client.get_multiplexed_async_connection_with_config(&config).await?;
        // A server that wants a password says so to a short command, but takes a long one for a broken link.
        redis::cmd("PING").exec_async(&mut connection).await?;
        Ok(lock(&self.connection).insert(connection).clone())
    }

    pub(in crate::cluster) fn call<T: FromRedisValue + Send>(
        &self,
        name: &str,
        arguments: impl ToRedisArgs,
    ) -> Reply<'_, T> {
        let mut call = self.script.arg(name);
        call.arg(self.lease.as_millis() as u64).arg(arguments);
        Box::pin(async move {
            let answer = async { call.invoke_async(&mut self.connect().await?).await }.await;
            answer.map_err(|error| {
                *lock(&self.connection) = None;
                describe(&error)
            })
        })
    }
}

/// The password, the user's rights or the certificate is wrong, which waiting will not mend.
#[derive(Debug)]
struct Refused(String);

impl fmt::Display for Refused {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

pub fn is_refusal(error: &anyhow::Error) -> bool {
    error.is::<Refused>()
}

fn describe(error: &RedisError) -> anyhow::Error {
    let mut text = error.to_string();
    // A server that does not know a command quotes its arguments, and those of the first are the password.
    text.truncate(text.find(", with args").unwrap_or(text.len()));
    let is_refused =
        matches!(error.kind(), ErrorKind::AuthenticationFailed | ErrorKind::Server(ServerErrorKind::NoPerm))
            || error.code() == Some("NOAUTH")
            || text.contains("certificate");
    if is_refused { anyhow!(Refused(text)) } else { anyhow!(text) }
}
