//! What a course's author is told, in English and Japanese.

use crate::{
    Imported, MAX_FILE_BYTES, MAX_FILE_SIDE, MAX_PICTURE_PIXELS, MAX_PICTURE_SIDE, MAX_SVG_BYTES,
    files::points::MAX_POINTS, refusal::Cause,
};

const MEGAPIXELS: u64 = MAX_PICTURE_PIXELS / 1_000_000;

/// The language of a message.
#[derive(Clone, Copy, Debug)]
pub enum Lang {
    /// English.
    English,
    /// Japanese.
    Japanese,
}

/// Describes a course. `cells` is the length of a lap in its file, if it came from one.
pub fn summary(imported: &Imported, cells: Option<f32>, lang: Lang) -> String {
    let metres = imported.course.length();
    let narrowest = imported.course.narrowest().width;
    let seconds = imported.bot_lap_seconds;
    match lang {
        Lang::English => {
            let drawn = cells.map(|cells| format!(" ({cells:.0} in the file's units)")).unwrap_or_default();
            format!(
                "A lap is {metres:.0} m{drawn}, {narrowest:.0} m wide at its narrowest. A bot takes {seconds:.1} s."
            )
        }
        Lang::Japanese => {
            let drawn = cells.map(|cells| format!("（ファイルの単位で {cells:.0}）")).unwrap_or_default();
            format!(
                "1周 {metres:.0} m{drawn}、最も狭い所は {narrowest:.0} m。ボットのタイムは {seconds:.1} 秒。"
            )
        }
    }
}

/// Says why a file was refused. `places` are the names of the points at which the fault was found.
pub fn refusal(cause: &Cause, places: &[String], lang: Lang) -> String {
    match lang {
        Lang::English => english(cause, &places.join(" and ")),
        Lang::Japanese => japanese(cause, &places.join(" と ")),
    }
}

/// Says what is wrong with a loop on the drawing pad, where the place is ringed and needs no name.
pub fn on_pad(cause: &Cause, lang: Lang) -> &'static str {
    let [english, japanese] = match cause {
        Cause::Open => [
            "The loop is not closed. Draw on from one ring to the other.",
            "輪が閉じていません。印から印まで続きを描いてください。",
        ],
        Cause::Forks => [
            "The road crosses itself at the ring. Draw it again.",
            "印の所で道が交差しています。描き直してください。",
        ],
        Cause::TooClose | Cause::DeadEnd | Cause::Narrow => [
            "The road runs too close to itself at the ring. Leave more land there.",
            "印の所で道どうしが近すぎます。間をあけてください。",
        ],
        Cause::Tiny => ["The loop is too small. Draw it larger.", "輪が小さすぎます。大きく描いてください。"],
        _ => [
            "The road is too long to race. Draw a simpler one.",
            "道が長すぎます。もっと単純に描いてください。",
        ],
    };
    match lang {
        Lang::English => english,
        Lang::Japanese => japanese,
    }
}

fn english(cause: &Cause, at: &str) -> String {
    const KINDS: &str = "PNG, JPEG, WebP, GIF, BMP, SVG, CSV or plain text";
    match cause {
        Cause::FileTooLarge => format!("the file is over {} MiB; make it smaller", MAX_FILE_BYTES >> 20),
        Cause::SvgTooLarge => format!("the SVG is over {} MiB; export it as PNG", MAX_SVG_BYTES >> 20),
        Cause::PictureInSvg => "the SVG only wraps a picture, which is not read; export it as PNG".into(),
        Cause::UnnamedDegrees => {
            "the points look like degrees, in an order that is not clear; add a first line lat,lon or lon,lat".into()
        }
        Cause::SvgTooIntricate => "the SVG is too intricate to render; export it as PNG".into(),
        Cause::PictureTooLarge => format!(
            "the picture is over {MEGAPIXELS} megapixels, or over {MAX_PICTURE_SIDE} pixels wide or high; make it smaller"
        ),
        Cause::TooManyCells => format!("it is over {MAX_FILE_SIDE} cells wide or high; make it smaller"),
        Cause::TooManyPoints => format!("it has over {MAX_POINTS} points; keep fewer of them"),
        Cause::BadPicture(detail) => {
            format!("the picture cannot be read ({detail}); save it again as PNG or JPEG")
        }
        Cause::OtherKind(Some(kind)) => format!("{kind} files are not read; save it as {KINDS}"),
        Cause::OtherKind(None) => format!("this kind of file is not read; save it as {KINDS}"),
        Cause::BadCell(found) => format!("{at} holds {found:?}; write 1 for road and 0 for the rest"),
        Cause::BadPoint { line, found } => {
            format!("line {line} holds {found:?}; each line of a centre line needs a number for x and for y")
        }
        Cause::NoRoadInText => {
            "there is no road in this text; write a grid of # and spaces, rows of 1 for road and 0 for the rest, or a \
             centre line's x and y"
                .into()
        }
        Cause::NoRoad => "there is no road; draw a loop in a colour that stands out from the ground".into(),
        Cause::Noisy => "it is covered in specks; draw the road in one colour on a plain ground".into(),
        Cause::Open => format!("the road does not close into a loop; it ends near {at}"),
        Cause::Filled => {
            format!("the shape at {at} is filled in, so the road does not close round any land; draw a loop")
        }
        Cause::DeadEnd => {
            format!("no lap goes near {at}: the road has a dead end there, or two stretches touch")
        }
        Cause::Forks => format!("the road crosses or forks near {at}; a course is one loop"),
        Cause::TwoRoads => format!(
            "there is a second road near {at}; rub it out or, if the two are the borders, close both of them"
        ),
        Cause::Ambiguous => format!("it is not clear which is the road, as there is more than one loop, at {at}"),
        Cause::TooClose => format!(
            "the road runs too close to itself near {at}; leave more land there, or draw it thicker and shorter"
        ),
        Cause::Narrow => format!(
            "the road is too narrow near {at}; keep it over a third of its average width, or thin the widest part"
        ),
        Cause::Tiny => "the loop is too small; leave more land inside it".into(),
        Cause::Intricate => "the road is too long or too ragged to race; draw a simpler one".into(),
    }
}

fn japanese(cause: &Cause, at: &str) -> String {
    const KINDS: &str = "PNG、JPEG、WebP、GIF、BMP、SVG、CSV、テキストのどれかで保存してください";
    match cause {
        Cause::FileTooLarge => {
            format!("ファイルが {} MiB を超えています。小さくしてください", MAX_FILE_BYTES >> 20)
        }
        Cause::SvgTooLarge => {
            format!("SVG が {} MiB を超えています。PNG で書き出してください", MAX_SVG_BYTES >> 20)
        }
        Cause::PictureInSvg => "SVG に埋め込まれた画像は読めません。PNG で書き出してください".into(),
        Cause::UnnamedDegrees => "緯度と経度のようですが、順番がわかりません。1行目に lat,lon か lon,lat と書いてください".into(),
        Cause::SvgTooIntricate => "SVG が複雑すぎます。PNG で書き出してください".into(),
        Cause::PictureTooLarge => format!(
            "画像が {MEGAPIXELS} メガピクセルを超えているか、縦か横が {MAX_PICTURE_SIDE} ピクセルを超えています。小さくしてください"
        ),
        Cause::TooManyCells => format!("縦か横が {MAX_FILE_SIDE} マスを超えています。小さくしてください"),
        Cause::TooManyPoints => format!("点が {MAX_POINTS} 個を超えています。減らしてください"),
        Cause::BadPicture(detail) => {
            format!("画像を読めません（{detail}）。PNG か JPEG で保存し直してください")
        }
        Cause::OtherKind(Some(kind)) => format!("{kind} ファイルは読めません。{KINDS}"),
        Cause::OtherKind(None) => format!("この種類のファイルは読めません。{KINDS}"),
        Cause::BadCell(found) => format!("{at}に {found:?} があります。道は 1、それ以外は 0 にしてください"),
        Cause::BadPoint { line, found } => {
            format!("{line}行目に {found:?} があります。中心線の各行には x と y の数値が必要です")
        }
        Cause::NoRoadInText => {
            "このテキストには道がありません。# と空白のマス目か、道を 1、それ以外を 0 としたマス目か、中心線の x と y を書いてください"
                .into()
        }
        Cause::NoRoad => "道がありません。背景と違う色で輪を描いてください".into(),
        Cause::Noisy => "細かい点が多すぎます。無地の背景に1色で描いてください".into(),
        Cause::Open => format!("道が輪になっていません。{at} の近くで途切れています"),
        Cause::Filled => format!("{at} の形が塗りつぶされています。輪を描いてください"),
        Cause::DeadEnd => format!("{at} の近くが行き止まりか、道どうしがくっついています"),
        Cause::Forks => format!("{at} の近くで道が交差または分岐しています。1本の輪にしてください"),
        Cause::TwoRoads => {
            format!("{at} の近くに別の道があります。消すか、輪郭線なら両方とも閉じてください")
        }
        Cause::Ambiguous => format!("{at} に輪があり、どれが道か決められません"),
        Cause::TooClose => format!("{at} の近くで道どうしが近すぎます。間をあけてください"),
        Cause::Narrow => format!("{at} の近くで道が細すぎます。ほかの部分の3分の1より太くしてください"),
        Cause::Tiny => "輪が小さすぎます。内側を広くしてください".into(),
        Cause::Intricate => "道が長すぎるか複雑すぎます。単純にしてください".into(),
    }
}
