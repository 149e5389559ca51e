//! The kinds of file: those that are read, those that are not, and the limits on their sizes.

use super::*;
use image::{DynamicImage, GrayImage, ImageFormat::*};
use warpback_course::MAX_SVG_BYTES;

const RING: &str = r#"<circle cx="100" cy="100" r="80" fill="none" stroke="black" stroke-width="14"/>"#;
const RING_LAP: f32 = 502.7;

fn svg(attributes: &str, content: &str) -> Vec<u8> {
    let namespaces = r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;
    format!("<svg {namespaces} {attributes}>{content}</svg>").into_bytes()
}

fn plain_svg(content: &str) -> Vec<u8> {
    svg(r#"width="200" height="200""#, content)
}

/// The header of a BMP that claims this size, and has no pixels.
fn bmp_header(width: u32, height: u32) -> Vec<u8> {
    let mut file = saved(image::RgbImage::new(4, 4), Bmp);
    file[18..26].copy_from_slice(&[width.to_le_bytes(), height.to_le_bytes()].concat());
    file
}

#[test]
fn one_picture_has_one_id_in_every_lossless_format() {
    let bean = DynamicImage::from(image::load_from_memory(&file("bean.png")).unwrap().into_rgb8());
    let id = accepted(&file("bean.png"), "PNG").id();
    for format in [WebP, Gif, Bmp] {
        assert_eq!(accepted(&saved(bean.clone(), format), &format!("{format:?}")).id(), id, "{format:?}");
    }
}

#[test]
fn an_svg_is_measured_in_its_own_units_however_it_is_saved() {
    let doctype =
        r#"<?xml version="1.0"?><!-- By Ann --><!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd">"#;
    let styled = r#"<style>circle { fill: none; stroke: #555; stroke-width: 14; filter: blur(60px) }</style>
        <rect width="200" height="200" fill="green"/><circle cx="100" cy="100" r="80"/><text>Start</text>"#;
    let marked =
        |level: u32| format!(r#"<path d="M0 0{}" marker-mid="url(#m{level})"/>"#, " l1 0".repeat(50));
    let marker = |level: u32| format!(r#"<marker id="m{level}">{}</marker>"#, marked(level + 1));
    let markers = (0..8).map(marker).collect::<String>() + &marked(0);
    let utf16 = format!("\u{feff}{}", String::from_utf8(plain_svg(RING)).unwrap());
    for (what, file) in [
        ("millimetres", svg(r#"width="50mm" height="70mm" viewBox="0 0 200 200""#, RING)),
        ("no size", svg(r#"viewBox="-50,-50,400,300""#, RING)),
        ("a doctype", [doctype.as_bytes(), &plain_svg(RING)].concat()),
        ("a style sheet", plain_svg(styled)),
        ("markers in markers", plain_svg(&format!("{RING}{markers}"))),
        ("UTF-16", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ] {
        assert_lap(&accepted(&file, what), RING_LAP, what);
    }
}

#[test]
fn an_svgs_scripts_and_links_are_neither_run_nor_fetched() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    let linked = format!("{}/course/files/found/stroke.svg", env!("CARGO_MANIFEST_DIR"));
    let links = format!(
        r#"<script>fetch("http://{address}/")</script><style>@import "http://{address}/a.css";</style>
        <image href="http://{address}/a.png" width="200" height="200"/><use xlink:href="http://{address}/b.svg#a"/>
        <image href="{linked}" width="200" height="200"/>"#
    );
    assert!(refused(&plain_svg(&links)).contains("only wraps a picture"));
    assert_eq!(
        accepted(&plain_svg(&format!("{RING}{links}")), "links").id(),
        accepted(&plain_svg(RING), "ring").id()
    );
    assert!(listener.accept().is_err());
}

#[test]
fn an_svg_that_would_take_all_the_time_or_memory_is_refused() {
    let doubling = |level: u32| {
        format!(r##"<g id="g{}"><use href="#g{level}"/><use href="#g{level}"/></g>"##, level + 1)
    };
    let doubled: String = (0..14).map(doubling).collect();
    let entity = |level: u32| format!(r#"<!ENTITY e{} "{}">"#, level + 1, format!("&e{level};").repeat(10));
    let entities: String = (0..9).map(entity).collect();
    let pattern = r#"<pattern id="p" width="40000" height="40000" patternUnits="userSpaceOnUse"><rect width="9" height="9"/></pattern>"#;
    let layer = r#"<g opacity="0.9"><rect width="200" height="200"/><rect width="9" height="9"/></g>"#;
    for (what, file) in [
        ("nesting", plain_svg(&["<g>".repeat(200_000), "</g>".repeat(200_000)].concat())),
        ("copies", plain_svg(&format!(r#"<rect id="g0" width="200" height="200"/>{doubled}"#))),
        ("a pattern", plain_svg(&format!(r#"{pattern}<rect width="200" height="200" fill="url(#p)"/>"#))),
        (
            "dashes",
            plain_svg(&RING.replace("fill=", r#"stroke-dasharray="0.0005" stroke-linecap="round" fill="#)),
        ),
        ("layers", plain_svg(&layer.repeat(5000))),
        (
            "entities",
            [format!(r#"<!DOCTYPE svg [<!ENTITY e0 "ha">{entities}]>"#).into_bytes(), plain_svg("&e9;")]
                .concat(),
        ),
    ] {
        let message = refused(&file);
        assert!(message.contains("too intricate") || message.contains("cannot be read"), "{what}: {message}");
    }
}

#[test]
fn what_is_too_large_is_refused_before_it_is_decoded() {
    let png = file("bean.png");
    for (file, cause) in [
        (vec![b'0'; MAX_FILE_BYTES + 1], "over 40 MiB"),
        (plain_svg(&" ".repeat(MAX_SVG_BYTES)), "over 8 MiB"),
        // These have only a header, so they would fail with another error if they were decoded.
        (saved(GrayImage::new(16_385, 60), Png)[..80].to_vec(), "over 16384 pixels"),
        (bmp_header(11_000, 11_000), "over 110 megapixels"),
        (bmp_header(6000, 4000), "cannot be read"),
        (png[..png.len() / 2].to_vec(), "cannot be read"),
        (vec![b'1'; 5000], "over 4096 cells"),
        (b"010\n".repeat(5000), "over 4096 cells"),
        (b"# #\n".repeat(5000), "over 4096 cells"),
        (b"12.5,7.5\n".repeat(100_001), "over 100000 points"),
    ] {
        assert!(refused(&file).contains(cause), "{cause}: {}", refused(&file));
    }
}

#[test]
fn any_other_kind_of_file_is_refused_by_name() {
    for (file, cause) in [
        (&file("found/drawing.pdf")[..], "PDF files are not read"),
        (b"PK\x03\x04\x14\0\0\0", "ZIP files"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC files"),
        (b"\0\0\0\x1cftypavif\0\0\0\0avifmif1miaf", "AVIF files"),
        (b"II*\0\x08\0\0\0\0\0\0\0", "TIFF files"),
        (b"8BPS\0\x01\0\0\0\0", "PSD files"),
        (b"qoif\0\0\0\x10\0\0\0\x10", "QOI files"),
        (b"{\\rtf1\\ansi 0110}", "RTF files"),
        (br#"{"type": "LineString", "coordinates": [[1, 2], [3, 4]]}"#, "JSON files"),
        (br#"<?xml version="1.0"?><gpx><trk/></gpx>"#, "GPX files"),
        (b"<!DOCTYPE html><html><svg></svg></html>", "HTML files"),
        (b"\x01\x02\0\x03", "this kind of file is not read"),
        (b"", "no road in this text"),
        (b"Dear Ann,\nHere is my track.", "no road in this text"),
    ] {
        assert!(refused(file).contains(cause), "{cause}: {}", refused(file));
    }
    // These titles begin as a BMP and a Windows program do.
    for title in ["BMW ring\n", "MZ circuit\n"] {
        assert_lap(&accepted(&[title.as_bytes(), &file("bean.txt")].concat(), title), BEAN_LAP, title);
    }
}
