//! A file's compressed forms, and the choice between them.

use bytes::Bytes;
use futures::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use libdeflater::{CompressionLvl, Compressor};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Brotli,
    Gzip,
}

/// How long compression may take.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// For a file, which is compressed once.
    Best,
    /// For an answer that is soon out of date.
    Quick,
    /// For the `dev` command, whose pages are on the same machine or network.
    None,
}

impl Encoding {
    /// Its name in HTTP.
    pub fn name(self) -> &'static str {
        match self {
            Self::Brotli => "br",
            Self::Gzip => "gzip",
        }
    }

    /// Picks the encoding with the most weight among the items of `Accept-Encoding`. Brotli, being smaller, wins a tie.
    pub fn negotiate<'a>(accepted: impl Iterator<Item = &'a str>) -> Option<Self> {
        let weights: Vec<_> = accepted.map(weigh).collect();
        let listed =
            |name: &str| weights.iter().find(|item| item.0.eq_ignore_ascii_case(name)).map(|item| item.1);
        let weight = |name: &str| listed(name).or(listed("*")).unwrap_or(0.0);
        let prefers_brotli = cfg!(feature = "brotli") && weight("br") >= weight("gzip");
        let best = if prefers_brotli { Self::Brotli } else { Self::Gzip };
        let best_weight = weight(best.name());
        (best_weight > 0.0 && best_weight >= weight("identity")).then_some(best)
    }

    fn compress(self, plain: &[u8], effort: Effort) -> Option<Vec<u8>> {
        match self {
            _ if effort == Effort::None => None,
            #[cfg(feature = "brotli")]
            Self::Brotli => brotli(plain, effort),
            #[cfg(not(feature = "brotli"))]
            Self::Brotli => None,
            Self::Gzip => gzip(plain, effort),
        }
    }
}

/// Splits an item such as `gzip;q=0.8` into its name and weight. A weight that cannot be read is a refusal.
fn weigh(item: &str) -> (&str, f32) {
    let Some((name, parameter)) = item.split_once(';') else { return (item.trim(), 1.0) };
    let weight =
        parameter.trim().strip_prefix(['q', 'Q']).and_then(|rest| rest.strip_prefix('=')?.parse().ok());
    (name.trim(), weight.unwrap_or(0.0))
}

/// The work starts when it is first awaited, and is not lost if that visitor leaves before it ends.
type Job = Shared<BoxFuture<'static, Option<Bytes>>>;

/// A file's compressed forms. Each is made once, when it is first asked for, away from the rooms' threads.
pub struct Compressed {
    brotli: Job,
    gzip: Job,
}

impl Compressed {
    pub fn new(plain: &Bytes, effort: Effort) -> Self {
        let job = |encoding: Encoding| {
            let plain = plain.clone();
            let compress =
                move || encoding.compress(&plain, effort).filter(|packed| packed.len() < plain.len());
            async move { tokio::task::spawn_blocking(compress).await.ok()?.map(Bytes::from) }.boxed().shared()
        };
        Self { brotli: job(Encoding::Brotli), gzip: job(Encoding::Gzip) }
    }

    /// Returns `None` if the encoding makes the file no smaller.
    pub async fn get(&self, encoding: Encoding) -> Option<Bytes> {
        match encoding {
            Encoding::Brotli => self.brotli.clone().await,
            Encoding::Gzip => self.gzip.clone().await,
        }
    }
}

#[cfg(feature = "brotli")]
fn brotli(mut plain: &[u8], effort: Effort) -> Option<Vec<u8>> {
    // The encoder's memory grows with its window, and a window that is larger than the file gains nothing.
    let window_bits = (plain.len().max(1).ilog2() + 1).clamp(16, 22);
    let settings = brotli::enc::BrotliEncoderParams {
        quality: if effort == Effort::Best { 11 } else { 2 },
        lgwin: window_bits as i32,
        size_hint: plain.len(),
        // The smallest blocks suit wasm best, whose sections differ so much from one another.
        lgblock: 16,
        ..Default::default()
    };
    let mut packed = Vec::new();
    brotli::BrotliCompress(&mut plain, &mut packed, &settings).ok()?;
    Some(packed)
}

/// libdeflate's gzip is 4% smaller than zlib's. It fails if the result is larger than `plain`.
fn gzip(plain: &[u8], effort: Effort) -> Option<Vec<u8>> {
    let level = if effort == Effort::Best { CompressionLvl::best() } else { CompressionLvl::default() };
    let mut packed = vec![0; plain.len()];
    let length = Compressor::new(level).gzip_compress(plain, &mut packed).ok()?;
    Some(packed[..length].to_vec())
}
