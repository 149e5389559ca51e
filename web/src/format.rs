//! How scores and times are written. The game's view, the game-over card and the leaderboard all use these.

/// Absorbs the error of a division such as ticks by 60, so that an exact tenth is not cut to the one below.
const ROUNDING_ERROR: f64 = 1e-6;

/// Formats a score with one decimal, such as `19.8`. The score is truncated and not rounded, as on a running clock.
pub fn format_tenths(score: f64) -> String {
    // This works in whole numbers, because formatting a float would add 12 kB to the download.
    let tenths = (score.abs() * 10.0 + ROUNDING_ERROR) as u64;
    let sign = if score < 0.0 && tenths > 0 { "-" } else { "" };
    format!("{sign}{}.{}", tenths / 10, tenths % 10)
}

/// Formats a time that is given in seconds as minutes, seconds and hundredths, such as `0:28.32`. It is rounded to the
/// nearest hundredth.
pub fn format_time(seconds: f64) -> String {
    let hundredths = (seconds * 100.0 + 0.5) as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

/// Formats a score with one decimal, or with none if that decimal is zero.
pub(crate) fn format_plain(score: f64) -> String {
    let mut text = format_tenths(score);
    if text.as_bytes().ends_with(b".0") {
        text.pop();
        text.pop();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_cut_to_tenths() {
        let ticks = [0.0, 1193.0, 1194.0, 1200.0, -90.0];
        assert_eq!(ticks.map(|ticks| format_tenths(ticks / 60.0)), ["0.0", "19.8", "19.9", "20.0", "-1.5"]);
        assert_eq!([840.0, 12.25, -0.01].map(format_plain), ["840", "12.2", "0"]);
    }

    #[test]
    fn a_time_is_rounded_to_hundredths_and_carries() {
        assert_eq!([1699.0 / 60.0, 59.999, 754.5].map(format_time), ["0:28.32", "1:00.00", "12:34.50"]);
    }
}
