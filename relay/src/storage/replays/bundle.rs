//! A *bundle* is one file with many unranked replays. A busy relay finishes dozens a second, and making a file for each
//! would cost it several percent of its CPU.
//!
//! It holds the format's version and each replay's id and length, in postcard, and then the replays one after another.

use super::is_id;
use std::{fs::File, io::Read, path::Path};

const FORMAT: u8 = 1;
/// Fewer than this get a file each, which a host can delete by itself.
pub const MIN_REPLAYS: usize = 8;
pub const MAX_REPLAYS: usize = 256;
/// A larger replay gets a file of its own, so that a request does not have to read a large bundle.
pub const MAX_REPLAY_BYTES: usize = 16 << 10;
const MAX_TABLE_BYTES: u64 = MAX_REPLAYS as u64 * 40;

type Table = Vec<(String, u32)>;

pub fn encode(replays: &[(&str, &[u8])]) -> Vec<u8> {
    let table = Vec::from_iter(replays.iter().map(|(id, bytes)| (id, bytes.len() as u32)));
    let mut bundle = postcard::to_allocvec(&(FORMAT, table)).expect("ids and lengths can be encoded");
    replays.iter().for_each(|(_, bytes)| bundle.extend_from_slice(bytes));
    bundle
}

/// Lists the ids in a bundle's file, without reading the replays. A file that is damaged has none.
pub fn read_ids(path: &Path) -> Vec<String> {
    let mut front = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_TABLE_BYTES).read_to_end(&mut front)).ok();
    split(&front).into_iter().flat_map(|(table, _)| table).map(|(id, _)| id).collect()
}

/// Returns one replay of a bundle.
pub fn find<'a>(bundle: &'a [u8], wanted: &str) -> Option<&'a [u8]> {
    let (table, mut rest) = split(bundle)?;
    for (id, length) in table {
        let replay = rest.split_off(..length as usize)?;
        if id == wanted {
            return Some(replay);
        }
    }
    None
}

fn split(bundle: &[u8]) -> Option<(Table, &[u8])> {
    let ((format, table), replays): ((u8, Table), _) = postcard::take_from_bytes(bundle).ok()?;
    (format == FORMAT && table.iter().all(|(id, _)| is_id(id))).then_some((table, replays))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_opens_and_a_cut_bundle_gives_only_its_whole_replays() {
        let [one, two] = ["1", "2"].map(|digit| digit.repeat(32));
        let bundle = [&[1, 2, 32], one.as_bytes(), &[3, 32], two.as_bytes(), &[2], b"abcde"].concat();
        assert_eq!(encode(&[(&one, b"abc"), (&two, b"de")]), bundle);
        assert_eq!([find(&bundle, &two), find(&bundle, "3")], [Some(&b"de"[..]), None]);
        let cut = &bundle[..bundle.len() - 1];
        assert_eq!([find(cut, &one), find(cut, &two)], [Some(&b"abc"[..]), None]);
    }
}
