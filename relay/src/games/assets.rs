//! A game's wasm, script, pictures and sounds, embedded in the host's binary.

/// A game's wasm, script, pictures and sounds, which the page loads, as `warpback_build::wasm` built it. Get it with [`assets!`](crate::assets!).
#[derive(Clone, Copy)]
pub struct Assets {
    pub(crate) main: Module,
    /// The same with the replay viewer.
    pub(crate) viewer: Module,
    pub(crate) media: Media,
}

/// Each picture's and sound's path inside the game's `assets/` folder, and its contents.
pub type Media = &'static [(&'static str, &'static [u8])];

/// A wasm file, and the script that loads it.
#[derive(Clone, Copy)]
pub struct Module {
    pub script: &'static [u8],
    pub wasm: &'static [u8],
}

impl Assets {
    #[doc(hidden)]
    pub const fn new([script, wasm]: [&'static [u8]; 2], viewer: [&'static [u8]; 2], media: Media) -> Self {
        Self { main: Module { script, wasm }, viewer: Module { script: viewer[0], wasm: viewer[1] }, media }
    }
}

/// Embeds what this crate's build script built with `warpback_build::wasm(name, ..)`. The build fails without that call.
#[macro_export]
macro_rules! assets {
    ($name:literal) => {
        $crate::Assets::new(
            [
                include_bytes!(concat!($crate::built!($name), ".js")),
                include_bytes!(concat!($crate::built!($name), "_bg.wasm")),
            ],
            [
                include_bytes!(concat!($crate::built!($name), "_viewer.js")),
                include_bytes!(concat!($crate::built!($name), "_viewer_bg.wasm")),
            ],
            include!(concat!($crate::built!($name), "_media.rs")),
        )
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! built {
    ($name:literal) => {
        env!(
            concat!("WARPBACK_BUILT_", $name),
            concat!(
                "call warpback_build::wasm(\"",
                $name,
                "\", ..) in this package's build.rs, with the same name"
            )
        )
    };
}
