//! Merges ES modules into one, so that the source can have many small files and a visitor still makes few requests.
//!
//! The modules' bodies share one scope, in which the minifier can shorten every name. So they must export declarations
//! under names that differ, import by those names, and have no import cycle. A module's other names are its own affair:
//! if one of them means something else in another module, that body goes into a function.

use anyhow::{Result, bail, ensure};
use oxc_allocator::Allocator;
use oxc_ast::ast::Statement;
use oxc_parser::Parser;
use oxc_semantic::SemanticBuilder;
use oxc_span::{SourceType, Span};
use oxc_syntax::module_record::ImportImportName;
use std::collections::BTreeSet;

/// A module without its `import` statements and `export` keywords.
struct Body {
    code: String,
    exports: Vec<String>,
    /// The names that it declares at its top level, and does not export.
    own_names: BTreeSet<String>,
    /// Every name that it declares at its top level, imports, or expects to be global.
    used_names: BTreeSet<String>,
}

/// Returns the source of one module that does the work of all `modules`, which are names and sources in the order in
/// which they must run. It has the last module's exports, and those of the others that are `wanted`.
///
/// `link` takes a module's name and a specifier in it. It returns the specifier that the merged module must use, or
/// `None` for one of `modules`.
pub fn merge(
    modules: &[(&str, &str)],
    wanted: &BTreeSet<String>,
    link: impl Fn(&str, &str) -> Result<Option<String>>,
) -> Result<String> {
    let mut imports = Vec::new();
    let mut bodies = Vec::new();
    for &(name, source) in modules {
        bodies.push(strip(name, source, |specifier| link(name, specifier), &mut imports)?);
    }
    let mut merged = imports.concat();
    for (index, Body { code, exports, own_names, .. }) in bodies.iter().enumerate() {
        let mut others = bodies[..index].iter().chain(&bodies[index + 1..]);
        if others.all(|other| other.used_names.is_disjoint(own_names)) {
            merged += &format!("{code}\n");
        } else {
            let exports = exports.join(", ");
            merged += &format!("const [{exports}] = (() => {{\n{code}\nreturn [{exports}];\n}})();\n");
        }
    }
    let is_kept = |name: &&String| wanted.contains(*name) || bodies[bodies.len() - 1].exports.contains(name);
    let exports = bodies.iter().flat_map(|body| &body.exports).filter(is_kept);
    Ok(format!("{merged}export {{ {} }};\n", exports.cloned().collect::<Vec<_>>().join(", ")))
}

/// Returns what a module imports, as pairs of a specifier and the name that is exported there. The name is `None` for
/// `import * as`, for a default import and for a call of `import()`.
pub fn imported_names(source: &str) -> Vec<(String, Option<String>)> {
    let allocator = Allocator::default();
    let record = Parser::new(&allocator, source, SourceType::mjs()).parse().module_record;
    let by_statement = record.import_entries.iter().map(|import| {
        let name = match &import.import_name {
            ImportImportName::Name(name) => Some(name.name.to_string()),
            _ => None,
        };
        (import.module_request.name.to_string(), name)
    });
    let by_call = record.dynamic_imports.iter().filter_map(|import| literal(import.module_request, source));
    by_statement.chain(by_call.map(|specifier| (specifier.to_owned(), None))).collect()
}

/// Returns the string at `span`, if that is a plain one.
fn literal(span: Span, source: &str) -> Option<&str> {
    span.source_text(source).strip_prefix('"')?.strip_suffix('"')
}

/// Returns a module's body, and adds the statements that import what it needs from outside to `imports`.
fn strip(
    name: &str,
    source: &str,
    link: impl Fn(&str) -> Result<Option<String>>,
    imports: &mut Vec<String>,
) -> Result<Body> {
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, source, SourceType::mjs()).parse();
    let record = &parsed.module_record;
    let is_plain = record.indirect_export_entries.is_empty()
        && record.star_export_entries.is_empty()
        && record.import_metas.is_empty();
    ensure!(is_plain, "{name} is merged with others, so it cannot re-export or use import.meta");

    let mut edits: Vec<(Span, String)> = Vec::new();
    for statement in &parsed.program.body {
        let Statement::ImportDeclaration(import) = statement else { continue };
        if let Some(specifier) = link(&import.source.value)?
            && import.specifiers.is_none()
        {
            imports.push(format!("import {specifier:?};\n"));
        }
        edits.push((import.span, String::new()));
    }
    for import in &record.import_entries {
        let local = import.local_name.name;
        let is_by_name = matches!(&import.import_name, ImportImportName::Name(name) if name.name == local);
        ensure!(is_by_name, "{name} is merged with others, so it must import {local} by its exported name");
        if let Some(specifier) = link(&import.module_request.name)? {
            let statement = format!("import {{ {local} }} from {specifier:?};\n");
            if !imports.contains(&statement) {
                imports.push(statement);
            }
        }
    }
    for import in &record.dynamic_imports {
        if let Some(specifier) = literal(import.module_request, source) {
            let Some(specifier) = link(specifier)? else {
                bail!("{name} need not import {specifier} later: it is merged")
            };
            edits.push((import.module_request, format!("{specifier:?}")));
        }
    }
    let mut exports = Vec::new();
    for export in &record.local_export_entries {
        let statement = export.statement_span.source_text(source);
        let is_fixed = ["const", "function", "async", "class"]
            .contains(&statement.split(' ').nth(1).unwrap_or_default());
        ensure!(
            is_fixed,
            "{name} is merged with others, so it can export only a const, a function or a class"
        );
        exports.extend(export.local_name.name().map(|local| local.to_string()));
        edits.push((Span::sized(export.statement_span.start, "export".len() as u32), String::new()));
    }

    // The edits are applied from the end, so that the remaining spans stay valid. One statement may have given the same
    // edit several times.
    edits.sort_by_key(|(span, _)| span.start);
    edits.dedup();
    let mut code = source.to_owned();
    for (span, text) in edits.iter().rev() {
        code.replace_range(span.start as usize..span.end as usize, text);
    }

    let scoping = SemanticBuilder::new().build(&parsed.program).semantic.into_scoping();
    let declared = scoping.get_bindings(scoping.root_scope_id()).keys().map(|name| name.to_string());
    let globals = scoping.root_unresolved_references().keys().map(|name| name.to_string());
    let is_imported = |name: &str| record.import_entries.iter().any(|import| import.local_name.name == name);
    let own_names = declared.clone().filter(|name| !exports.contains(name) && !is_imported(name)).collect();
    Ok(Body { code, exports, own_names, used_names: declared.chain(globals).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(second: &str) -> Result<String> {
        let modules = [("a.js", "const own = 1;\nexport const a = own, b = 2;"), ("b.js", second)];
        let wanted = ["a", "elsewhere"].map(String::from).into();
        let code = merge(&modules, &wanted, |_, specifier| {
            Ok((specifier != "./a.js").then(|| format!("up/{specifier}")))
        })?;
        // This fails on a name that is declared twice.
        crate::parsers::script::script("merged.js", &code, |import| Ok(import.specifier.to_owned()))?;
        Ok(code)
    }

    #[test]
    fn modules_share_a_scope_and_export_what_is_wanted() {
        let code = merged(
            "import \"first.js\";\nimport { a, b } from \"./a.js\";\nimport { far } from \"far.js\";\n\
             const later = () => import(\"later.js\");\nexport function c() { return [a, b, far, later]; }",
        )
        .unwrap();
        let start = "import \"up/first.js\";\nimport { far } from \"up/far.js\";\nconst own = 1;";
        assert!(code.starts_with(start) && code.ends_with("export { a, c };\n"), "{code}");
        assert!(code.contains("import(\"up/later.js\")") && !code.contains("./a.js"), "{code}");
    }

    #[test]
    fn a_name_that_means_something_else_in_another_module_is_kept_apart() {
        for second in ["const own = 2;", "own();", "import { own } from \"far.js\";"] {
            assert!(merged(second).unwrap().contains("const [a, b] = (() => {\nconst own = 1;"), "{second}");
        }
    }

    #[test]
    fn imports_are_listed_by_their_exported_names() {
        let source = r#"import { a as b } from "a.js"; import * as c from "c.js"; import("d.js");"#;
        let expected = [("a.js", Some("a")), ("c.js", None), ("d.js", None)];
        assert_eq!(imported_names(source), expected.map(|(from, name)| (from.into(), name.map(Into::into))));
    }

    #[test]
    fn what_would_change_its_meaning_is_refused() {
        for source in [
            "import { a as first } from \"./a.js\";",
            "import * as all from \"./a.js\";",
            "export let changes = 1;",
            "export default 1;",
            "export const url = import.meta.url;",
            "export { a } from \"./a.js\";",
            "export const a = 3;",
        ] {
            assert!(merged(source).is_err(), "{source}");
        }
    }
}
