//! What can be told of an asset while the game is compiled, where there are no iterators and no decoders. That catches a
//! file which is empty, of another kind, or only a pointer of Git LFS. The page names any that still fails to decode.

/// A PNG's last chunk is looked for this far from the end, since some tools add bytes after it.
const PNG_TAIL_BYTES: usize = 4096;

/// Whether a name leads straight from `assets/` to a file, in the same way on every system.
pub const fn is_plain_name(name: &str) -> bool {
    let (mut rest, mut is_at_start) = (name.as_bytes(), true);
    while let [byte, later @ ..] = rest {
        if *byte == b'\\' || is_at_start && matches!(byte, b'.' | b'/') {
            return false;
        }
        (rest, is_at_start) = (later, *byte == b'/');
    }
    !is_at_start
}

/// Whether a file starts as a picture that every browser can decode.
pub const fn is_picture(bytes: &[u8]) -> bool {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => has_png_end(bytes),
        [0xff, 0xd8, 0xff, ..] | [b'G', b'I', b'F', b'8', ..] => true,
        _ => matches!(bytes, [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..]),
    }
}

/// Whether a file starts as a sound that browsers can decode.
pub const fn is_sound(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..]
            | [b'I', b'D', b'3', ..]
            | [0xff, 0xe0..=0xff, ..]
            | [b'O', b'g', b'g', b'S', ..]
            | [b'f', b'L', b'a', b'C', ..]
            | [_, _, _, _, b'f', b't', b'y', b'p', ..]
    )
}

const fn has_png_end(bytes: &[u8]) -> bool {
    let mut tail = bytes.split_at(bytes.len().saturating_sub(PNG_TAIL_BYTES)).1;
    while let [_, later @ ..] = tail {
        if matches!(tail, [b'I', b'E', b'N', b'D', ..]) {
            return true;
        }
        tail = later;
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_must_stay_inside_the_folder() {
        assert!(["hero.png", "ui/my hero.v2.png", "敵/1.png"].into_iter().all(is_plain_name));
        assert!(
            !["", "../a.png", "./a.png", "/a.png", "ui\\a.png", "ui//a.png", "ui/"]
                .into_iter()
                .any(is_plain_name)
        );
    }

    #[test]
    fn a_file_that_is_cut_short_or_of_another_kind_is_refused() {
        let png = b"\x89PNG\r\n\x1a\n....IHDR....IDAT....IEND\xae\x42\x60\x82";
        let wav = b"RIFF....WAVEfmt ";
        assert!(is_picture(png) && is_sound(wav));
        assert!(
            !is_picture(&png[..24]) && !is_picture(wav) && !is_sound(png) && !is_sound(b"\xff\xd8\xff\xe0")
        );
        for other in [&b""[..], b"version https://git-lfs", b"<svg", b"<!doctype html>"] {
            assert!(!is_picture(other) && !is_sound(other));
        }
    }
}
