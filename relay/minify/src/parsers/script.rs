//! Minifies an ES module with oxc.

use anyhow::{Error, Result, anyhow, bail};
use oxc_allocator::Allocator;
use oxc_ast::ast::{
    ExportAllDeclaration, ExportFromDeclaration, Expression, ImportDeclaration, ImportExpression, Program,
    StringLiteral,
};
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_compat::EngineTargets;
use oxc_minifier::{CompressOptions, Minifier, MinifierOptions};
use oxc_parser::Parser;
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;

/// The newest syntax that the minifier may bring in. Newer syntax in the source stays as it is, so a script that is
/// written for old browsers still runs in them.
const TARGET: &str = "es2015";

/// An import or re-export of another module.
pub struct Import<'a> {
    /// The other module's address, as it was written.
    pub specifier: &'a str,
    /// Whether it is a call of `import()`, which loads nothing until it runs.
    pub is_dynamic: bool,
}

/// Minifies the module `source`, and replaces each literal import specifier with what `link` returns for it.
///
/// A syntax error or an error from `link` is returned with `name` in its message.
pub fn script(name: &str, source: &str, link: impl FnMut(Import) -> Result<String>) -> Result<String> {
    let allocator = Allocator::default();
    let mut program = parse(&allocator, name, source)?;

    let mut linker = Linker { allocator: &allocator, link, error: None };
    linker.visit_program(&mut program);
    if let Some(error) = linker.error {
        return Err(error.context(name.to_owned()));
    }

    let target = EngineTargets::from_target(TARGET).map_err(Error::msg)?;
    let compress = Some(CompressOptions { target, ..CompressOptions::smallest() });
    let minifier = Minifier::new(MinifierOptions { compress, ..MinifierOptions::default() });
    let names = minifier.minify(&allocator, &mut program);
    let printer = Codegen::new()
        .with_options(CodegenOptions::minify())
        .with_scoping(names.scoping)
        .with_private_member_mappings(names.class_private_mappings);
    Ok(printer.build(&program).code)
}

fn parse<'a>(allocator: &'a Allocator, name: &str, source: &'a str) -> Result<Program<'a>> {
    let parsed = Parser::new(allocator, source, SourceType::mjs()).parse();
    // The parser leaves some errors, such as a name that is declared twice, to this second pass.
    let checked = SemanticBuilder::new().with_check_syntax_error(true).build(&parsed.program).diagnostics;
    if let Some(error) = parsed.diagnostics.errors().chain(checked.errors()).next() {
        let offset = error.labels.last().map_or(0, |label| label.offset() as usize);
        let line = 1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        bail!("{name}:{line}: {}", error.message);
    }
    Ok(parsed.program)
}

/// Passes each literal import specifier through `link`, and keeps the first error.
struct Linker<'a, F> {
    allocator: &'a Allocator,
    link: F,
    error: Option<Error>,
}

impl<'a, F: FnMut(Import) -> Result<String>> Linker<'a, F> {
    fn replace(&mut self, literal: &mut StringLiteral<'a>, is_dynamic: bool) {
        match (self.link)(Import { specifier: &literal.value, is_dynamic }) {
            Ok(specifier) => {
                literal.value = self.allocator.alloc_str(&specifier).into();
                literal.raw = None;
            }
            Err(error) => self.fail(error),
        }
    }

    fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }
}

impl<'a, F: FnMut(Import) -> Result<String>> VisitMut<'a> for Linker<'a, F> {
    fn visit_import_declaration(&mut self, import: &mut ImportDeclaration<'a>) {
        self.replace(&mut import.source, false);
    }

    fn visit_export_from_declaration(&mut self, export: &mut ExportFromDeclaration<'a>) {
        self.replace(&mut export.source, false);
    }

    fn visit_export_all_declaration(&mut self, export: &mut ExportAllDeclaration<'a>) {
        self.replace(&mut export.source, false);
    }

    fn visit_import_expression(&mut self, import: &mut ImportExpression<'a>) {
        match &mut import.source {
            Expression::StringLiteral(literal) => self.replace(literal, true),
            Expression::TemplateLiteral(template)
                if template.quasis.first().is_some_and(|start| start.value.raw.starts_with('.')) =>
            {
                self.fail(anyhow!("a relative import() must be a plain string, or it cannot be linked"));
            }
            _ => walk_mut::walk_import_expression(self, import),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn minify(source: &str) -> Result<String> {
        script("a.js", source, |import| Ok(format!("{}:{}", import.is_dynamic, import.specifier)))
    }

    #[test]
    fn comments_and_local_names_go_but_strings_that_look_like_comments_stay() {
        let source = "/** Gone. */ export function accept(longName) {\n  // Gone.\n  return [longName, 'image/*', '*/'];\n}";
        let code = minify(source).unwrap();
        assert!(["accept", "image/*", "*/"].iter().all(|kept| code.contains(kept)), "{code}");
        assert!(!code.contains("Gone") && !code.contains("longName"), "{code}");
    }

    #[test]
    fn every_kind_of_import_is_linked_and_other_strings_are_not() {
        let source = r#"import "./a.js"; export { b } from "../b.js"; export * from "./c.js";
            export const later = (url) => [import("./d.js"), import(url), 'from "./e.js"'];"#;
        let code = minify(source).unwrap();
        for wanted in ["false:./a.js", "false:../b.js", "false:./c.js", "true:./d.js", r#"from "./e.js""#] {
            assert!(code.contains(wanted), "{wanted} is not in {code}");
        }
    }

    #[test]
    fn an_error_names_the_file() {
        for (source, start) in [
            ("let a;\nlet b = ;", "a.js:2: "),
            ("let a;\n\nlet a;", "a.js:3: "),
            ("import(`./text/${lang}.js`);", "a.js: a relative import()"),
        ] {
            let message = format!("{:#}", minify(source).unwrap_err());
            assert!(message.starts_with(start), "{message}");
        }
    }
}
