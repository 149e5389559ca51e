//! Merges ES modules into one, so that the source can have many small files and a visitor still makes few requests.
//!
//! Each module's body goes into a function of its own, and what it exports becomes an export of the whole. So the
//! modules must export declarations under names that differ, import by those names, and have no import cycle.

use anyhow::{Result, bail, ensure};
use oxc_allocator::Allocator;
use oxc_parser::Parser;
use oxc_span::{SourceType, Span};
use std::collections::BTreeSet;

/// Returns the source of one module that does the work of all `modules`, which are names and sources in the order in
/// which they must run.
///
/// `link` takes a module's name and a specifier in it. It returns the specifier that the merged module must use, or
/// `None` for one of `modules`.
pub fn merge(
    modules: &[(&str, &str)],
    link: impl Fn(&str, &str) -> Result<Option<String>>,
) -> Result<String> {
    let mut imports = BTreeSet::new();
    let mut bodies = String::new();
    for &(name, source) in modules {
        bodies += &enclose(name, source, |specifier| link(name, specifier), &mut imports)?;
    }
    Ok(imports.into_iter().chain([bodies]).collect())
}

/// Returns one module as a statement, and adds what it needs from outside to `imports`.
fn enclose(
    name: &str,
    source: &str,
    link: impl Fn(&str) -> Result<Option<String>>,
    imports: &mut BTreeSet<String>,
) -> Result<String> {
    let allocator = Allocator::default();
    let record = Parser::new(&allocator, source, SourceType::mjs()).parse().module_record;
    let is_plain = record.indirect_export_entries.is_empty()
        && record.star_export_entries.is_empty()
        && record.import_metas.is_empty()
        && record
            .requested_modules
            .keys()
            .all(|specifier| record.import_entries.iter().any(|it| it.module_request.name == *specifier));
    ensure!(
        is_plain,
        "{name} is merged with others, so it cannot re-export, use import.meta or import for effect"
    );

    let mut edits: Vec<(Span, String)> = Vec::new();
    for import in &record.import_entries {
        let local = import.local_name.name;
        let statement = import.statement_span.source_text(source);
        let is_by_name = statement.starts_with("import {") && !statement.contains(" as ");
        ensure!(is_by_name, "{name} is merged with others, so it must import {local} by its exported name");
        if let Some(specifier) = link(&import.module_request.name)? {
            imports.insert(format!("import {{ {local} }} from {specifier:?};\n"));
        }
        edits.push((import.statement_span, String::new()));
    }
    for import in &record.dynamic_imports {
        let literal = import
            .module_request
            .source_text(source)
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        if let Some(specifier) = literal {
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
    let mut body = source.to_owned();
    for (span, text) in edits.iter().rev() {
        body.replace_range(span.start as usize..span.end as usize, text);
    }
    let exports = exports.join(", ");
    Ok(format!("export const [{exports}] = (() => {{\n{body}\nreturn [{exports}];\n}})();\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(second: &str) -> Result<String> {
        let modules = [("a.js", "const own = 1;\nexport const a = own, b = 2;"), ("b.js", second)];
        let code =
            merge(&modules, |_, specifier| Ok((specifier != "./a.js").then(|| format!("up/{specifier}"))))?;
        // This fails on a name that is declared twice.
        crate::minify::script("merged.js", &code, |import| Ok(import.specifier.to_owned()))?;
        Ok(code)
    }

    #[test]
    fn modules_keep_their_own_names_and_share_their_exports() {
        let code = merged(
            "import { a, b } from \"./a.js\";\nimport { far } from \"far.js\";\n\
             const own = () => import(\"later.js\");\nexport function c() { return [a, b, far, own]; }",
        )
        .unwrap();
        assert!(code.starts_with("import { far } from \"up/far.js\";\nexport const [a, b] = "), "{code}");
        assert!(code.contains("export const [c] = ") && code.contains("import(\"up/later.js\")"), "{code}");
        assert!(!code.contains("./a.js"), "{code}");
    }

    #[test]
    fn what_would_change_its_meaning_is_refused() {
        for source in [
            "import { a as first } from \"./a.js\";",
            "import * as all from \"./a.js\";",
            "import \"far.js\";",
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
