//! Splits and truncates text by grapheme clusters, which are characters as people see them.

use js_sys::{
    Array,
    Intl::{SegmentData, Segmenter},
    Object,
};
use wasm_bindgen::JsCast;

/// Splits `text` with the browser's own segmenter, which keeps Unicode's tables out of the download.
pub fn graphemes(text: &str) -> Vec<String> {
    let segments = Array::from(&Segmenter::new(&Array::new(), &Object::new()).segment(text));
    segments.iter().map(|data| data.unchecked_into::<SegmentData>().segment().into()).collect()
}

/// Truncates `text` to a width of `columns`, where a kanji or an emoji takes two. `split` finds the grapheme clusters;
/// it is a parameter so that tests can run without a browser.
pub fn truncate(text: String, columns: usize, split: fn(&str) -> Vec<String>) -> String {
    // These ranges are near enough for a label, and Unicode's own table would add 2 kB to each download.
    let is_wide = |c| matches!(c, '\u{2600}'..'\u{ff61}' | '\u{ffe0}'..);
    let width = |text: &str| text.chars().map(|c| 1 + usize::from(is_wide(c))).sum::<usize>();
    if width(&text) <= columns {
        return text;
    }
    let mut used = 0;
    let fits = |character: &String| {
        used += 1 + usize::from(character.starts_with(is_wide));
        used <= columns
    };
    split(&text).into_iter().take_while(fits).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use warpback_core::driver::TextCleaner;

    #[test]
    fn a_label_is_cut_at_half_width_columns() {
        let cut = |text: &str| truncate(text.into(), 16, TextCleaner::NATIVE.graphemes);
        assert_eq!(cut("abcdefghijklmnop"), "abcdefghijklmnop");
        assert_eq!(cut("aあいうえおかきくけこ"), "aあいうえおかき");
        assert_eq!(cut("ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀ"), "ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀ");
        assert_eq!(cut(&"👨‍👩‍👧".repeat(16)), "👨‍👩‍👧".repeat(8));
    }
}
