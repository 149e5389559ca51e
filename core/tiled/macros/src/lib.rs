//! The macro that `warpback-tiled` offers as `tiled_map!`.

mod read;
#[path = "../../src/source.rs"]
mod source;

use proc_macro::TokenStream;
use quote::quote;
use std::{env, path::PathBuf};
use syn::{LitByteStr, LitStr, parse_macro_input};

#[allow(missing_docs, reason = "warpback-tiled documents it")]
#[proc_macro]
pub fn tiled_map(input: TokenStream) -> TokenStream {
    let name = parse_macro_input!(input as LitStr);
    let assets = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("assets");
    match read::read_map(&assets.join(name.value())) {
        Ok((source, files)) => {
            let source = LitByteStr::new(&source, name.span());
            // Naming the files has cargo compile the game again when one of them changes.
            let files = files.iter().map(|file| file.to_string_lossy().into_owned());
            quote!({
                #(const _: &[u8] = ::core::include_bytes!(#files);)*
                #source as &[u8]
            })
        }
        Err(cause) => {
            syn::Error::new(name.span(), format!("assets/{}: {cause}", name.value())).to_compile_error()
        }
    }
    .into()
}
