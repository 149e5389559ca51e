//! A file of Rust, changed as the docs tell a reader to.

use quote::ToTokens;
use syn::{ImplItem, Item};

#[derive(Clone, Default)]
pub struct Source(Vec<Item>);

impl Source {
    pub fn parse(text: &str) -> Self {
        Self(syn::parse_file(text).unwrap_or_else(|error| panic!("{error} in:\n{text}")).items)
    }

    /// An item replaces the one of its name. In an `impl`, each member does.
    pub fn merge(&mut self, changes: Self) {
        for change in changes.0 {
            match (self.0.iter_mut().find(|item| name(item) == name(&change)), change) {
                (Some(Item::Impl(old)), Item::Impl(new)) => {
                    old.items.retain(|old| new.items.iter().all(|new| member(new) != member(old)));
                    old.items.extend(new.items);
                }
                (Some(old), new) => *old = new,
                (None, new) => self.0.push(new),
            }
        }
    }

    pub fn sorted(mut self) -> Self {
        self.0.sort_by_key(name);
        for item in &mut self.0 {
            if let Item::Impl(block) = item {
                block.items.sort_by_key(member);
            }
        }
        self
    }

    pub fn text(&self) -> String {
        prettyplease::unparse(&syn::File { shebang: None, attrs: Vec::new(), items: self.0.clone() })
    }
}

fn name(item: &Item) -> String {
    match item {
        Item::Const(item) => item.ident.to_string(),
        Item::Struct(item) => item.ident.to_string(),
        Item::Impl(block) => {
            let implemented = block.trait_.as_ref().map(|(_, path, _)| path);
            format!("{} for {}", implemented.to_token_stream(), block.self_ty.to_token_stream())
        }
        other => other.to_token_stream().to_string(),
    }
}

fn member(item: &ImplItem) -> String {
    match item {
        ImplItem::Const(item) => item.ident.to_string(),
        ImplItem::Fn(item) => item.sig.ident.to_string(),
        ImplItem::Type(item) => item.ident.to_string(),
        other => other.to_token_stream().to_string(),
    }
}
