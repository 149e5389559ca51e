//! Everything that the release offered is still offered.
//!
//! Each record of the API is broken into promises, one line of text each. A promise does not say where its
//! item is defined or what comes before it, so items may move and new ones may be added.

use quote::{ToTokens, quote};
use std::collections::BTreeSet;
use syn::{
    Attribute, Fields, FnArg, ImplItem, Item, Path, Signature, Token, TraitItem, UseTree,
    punctuated::Punctuated,
};

const RELEASED: &str = include_str!("../../released/0.1.0/docs/api.txt");
/// `api::the_public_api_is_as_recorded` holds this record to the source.
const TODAY: &str = include_str!("../../../docs/api.txt");

#[test]
fn every_released_item_is_offered_with_the_same_signature() {
    assert_eq!(breaks(RELEASED, TODAY), Vec::<String>::new());
}

#[test]
fn a_removal_a_new_signature_or_a_new_duty_is_a_break() {
    for (released, changed) in [
        ("pub fn in_disc(&mut self, radius: f32) -> Vec2 {}", ""),
        ("pub fn below(&mut self, bound: u32)", "pub fn below(&mut self, bound: u64)"),
        ("pub const fn hex(", "pub fn hex("),
        ("#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]", "#[derive(Clone, Debug)]"),
        ("pub life: u32,", ""),
        ("    Japanese,", ""),
        ("pub origin: Vec3,", "pub origin: Vec3, pub scale: f32,"),
        ("pub struct Seat(", "#[non_exhaustive] pub struct Seat("),
        ("impl<T> Index<Seat> for Vec<T> {}", ""),
        ("expf as exp,", ""),
        ("($view:ty)", "($view:ty, $game:ty)"),
        ("const TICK_HZ: u32 = 60;", "const TICK_HZ: u32 = 30;"),
        ("pub trait Scripted: Game {", "pub trait Scripted: Game + Sync {"),
        ("pub trait Scripted: Game {", "pub trait Scripted: Game { fn rest(&self);"),
        ("fn is_busy(&self) -> bool {}", "fn is_busy(&self) -> bool;"),
    ] {
        let today = RELEASED.replace(released, changed);
        assert!(!breaks(RELEASED, &today).is_empty(), "{released:?} may become {changed:?} unnoticed");
    }
}

#[test]
fn an_addition_or_a_move_is_no_break() {
    for (released, changed) in [
        ("pub trait Scripted: Game {", "pub struct New; pub trait Scripted: Game { fn rest(&self) {}"),
        ("fn default_move(&self) -> Self::Input;", "fn default_move(&self) -> Self::Input {}"),
        ("pub life: u32,", "pub life: u32, pub age: u32,"),
        ("Keys,\n    Stick,", "Stick, Touch, Keys,"),
        ("pub fn in_disc(&mut self, radius: f32)", "} impl Dice { pub const fn in_disc(&mut self, r: f32,)"),
        ("crate::math::Vec2", "Vec2"),
        ("#[derive(Debug, Default)]", "#[derive(Default, Clone, Debug)]"),
    ] {
        assert!(RELEASED.contains(released), "{released}");
        assert_eq!(breaks(RELEASED, &RELEASED.replace(released, changed)), Vec::<String>::new());
    }
}

/// Lists the ways in which code that compiles against one record might not compile against the other.
fn breaks(released: &str, today: &str) -> Vec<String> {
    let (released, today) = (Api::parse(released), Api::parse(today));
    let lost = released.promises.difference(&today.promises).map(|promise| format!("lost: {promise}"));
    let new_duties = today
        .duties
        .difference(&released.duties)
        .filter(|(of_trait, _)| released.promises.contains(of_trait))
        .map(|(of_trait, duty)| format!("newly required: {of_trait}: {duty}"));
    lost.chain(new_duties).collect()
}

#[derive(Default)]
struct Api {
    promises: BTreeSet<String>,
    /// Each trait, paired with each of its items that has no default.
    duties: BTreeSet<(String, String)>,
}

impl Api {
    /// In a record, a comment with its name opens each crate.
    fn parse(record: &str) -> Self {
        let mut api = Self::default();
        for section in record.split("// ").skip(1) {
            let (name, code) = section.split_once('\n').unwrap();
            for item in syn::parse_file(code).unwrap().items {
                api.add_item(name, item);
            }
        }
        api
    }

    /// Returns the promise, which is the scope of its item's members.
    fn promise(&mut self, scope: &str, what: impl ToTokens) -> String {
        let promise = format!("{scope}: {}", without_modules(what));
        self.promises.insert(promise.clone());
        promise
    }

    fn add_item(&mut self, scope: &str, item: Item) {
        match item {
            Item::Struct(item) => {
                let (name, generics, bounds) = (&item.ident, &item.generics, &item.generics.where_clause);
                let scope = self.promise(scope, quote!(struct #name #generics #bounds));
                self.add_type(&scope, &item.attrs, fields(&item.fields));
            }
            Item::Enum(item) => {
                let (name, generics, bounds) = (&item.ident, &item.generics, &item.generics.where_clause);
                let scope = self.promise(scope, quote!(enum #name #generics #bounds));
                self.add_type(&scope, &item.attrs, item.variants.iter().map(without_modules).collect());
            }
            Item::Trait(item) => {
                let (name, generics, bounds) = (&item.ident, &item.generics, &item.generics.where_clause);
                let supertraits = &item.supertraits;
                let scope = self.promise(scope, quote!(trait #name #generics: #supertraits #bounds));
                for member in item.items {
                    self.add_trait_member(&scope, member);
                }
            }
            Item::Impl(mut block) => {
                let members = std::mem::take(&mut block.items);
                let scope = self.promise(scope, block);
                for member in members {
                    match member {
                        ImplItem::Fn(function) => drop(self.add_function(&scope, &function.sig)),
                        other => drop(self.promise(&scope, other)),
                    }
                }
            }
            Item::Mod(module) => {
                let scope = self.promise(scope, &module.ident);
                for item in module.content.into_iter().flat_map(|(_, items)| items) {
                    self.add_item(&scope, item);
                }
            }
            Item::Use(export) => self.add_exports(scope, &export.tree),
            Item::Fn(function) => drop(self.add_function(scope, &function.sig)),
            other => drop(self.promise(scope, other)),
        }
    }

    /// Adds a struct with its fields, or an enum with its variants.
    fn add_type(&mut self, scope: &str, attributes: &[Attribute], members: BTreeSet<String>) {
        for derive in attributes.iter().filter(|attribute| attribute.path().is_ident("derive")) {
            for name in derive.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated).unwrap() {
                self.promise(scope, quote!(derives #name));
            }
        }
        // An author may build or match such a type whole, so it cannot grow either.
        if !attributes.iter().any(|attribute| attribute.path().is_ident("non_exhaustive")) {
            self.promises.insert(format!("{scope}: has only {members:?}"));
        }
        self.promises.extend(members.iter().map(|member| format!("{scope}: {member}")));
    }

    fn add_trait_member(&mut self, scope: &str, member: TraitItem) {
        let (promise, has_default) = match member {
            TraitItem::Fn(function) => (self.add_function(scope, &function.sig), function.default.is_some()),
            TraitItem::Const(mut constant) => {
                // A game that leaves a constant out relies on its value.
                if constant.default.is_some() {
                    self.promise(scope, &constant);
                }
                let has_default = constant.default.take().is_some();
                (self.promise(scope, constant), has_default)
            }
            other => (self.promise(scope, other), false),
        };
        if !has_default {
            self.duties.insert((scope.to_owned(), promise));
        }
    }

    /// The names of parameters are no part of the promise, and `const` is a promise of its own.
    fn add_function(&mut self, scope: &str, signature: &Signature) -> String {
        let Signature { constness, asyncness, unsafety, ident, generics, inputs, output, .. } = signature;
        let bounds = &generics.where_clause;
        let types = inputs.iter().map(|input| match input {
            FnArg::Receiver(receiver) => &receiver.ty,
            FnArg::Typed(parameter) => &parameter.ty,
        });
        let function = quote!(#asyncness #unsafety fn #ident #generics (#(#types),*) #output #bounds);
        self.promise(scope, quote!(#constness #function));
        self.promise(scope, function)
    }

    fn add_exports(&mut self, scope: &str, tree: &UseTree) {
        match tree {
            UseTree::Path(path) => match &*path.tree {
                // `math::{self}` offers the module itself.
                UseTree::Group(group) if group.items.iter().any(|it| without_modules(it) == "self") => {
                    self.promise(scope, &path.ident);
                    self.add_exports(scope, &path.tree);
                }
                inner => self.add_exports(scope, inner),
            },
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_exports(scope, tree)),
            UseTree::Name(name) if name.ident == "self" => {}
            name => drop(self.promise(scope, name)),
        }
    }
}

/// A field with no name goes by its position.
fn fields(fields: &Fields) -> BTreeSet<String> {
    let types = fields.iter().map(|field| &field.ty);
    fields.members().zip(types).map(|(name, of_type)| without_modules(quote!(#name: #of_type))).collect()
}

/// Writes `crate::math::Vec2` as `Vec2`, because the path to a type depends on the file that names it.
fn without_modules(code: impl ToTokens) -> String {
    let mut text = String::new();
    for piece in code.to_token_stream().to_string().split_inclusive(" :: ") {
        let before = piece.strip_suffix(" :: ").unwrap_or_default();
        let start = before.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_');
        let is_module = before[start.len()..].starts_with(char::is_lowercase);
        text += if is_module { start } else { piece };
    }
    text
}
