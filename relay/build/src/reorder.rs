//! Sorts a wasm module's functions by their bytes.
//!
//! Generic code leaves many functions that are nearly the same. Side by side they compress better, which saves about 1.5% of
//! a game's download. wasm-bindgen emits them by size, and has no setting for that.

use anyhow::{Context, Result};
use std::convert::Infallible;
use wasm_encoder::{
    CodeSection, FunctionSection, Module,
    reencode::{Error, Reencode},
};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

/// Returns the same module with its functions in another order. It must have no section of function names.
pub fn sort_functions(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut imported = 0;
    let mut bodies = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let mut order: Vec<usize> = (0..bodies.len()).collect();
    order.sort_by_key(|&old| bodies[old]);
    let mut new_indices: Vec<u32> = (0..imported + order.len() as u32).collect();
    for (new, &old) in (imported..).zip(&order) {
        new_indices[imported as usize + old] = new;
    }

    let mut module = Module::new();
    let mut reorderer = Reorderer { order, new_indices };
    reorderer.parse_core_module(&mut module, Parser::new(0), wasm).context("cannot reorder the wasm")?;
    Ok(module.finish())
}

struct Reorderer {
    /// The old position of each function that the module defines, in the new order.
    order: Vec<usize>,
    /// The new index of each function, by its old one. Imported functions come first, and keep theirs.
    new_indices: Vec<u32>,
}

impl Reencode for Reorderer {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.new_indices[old as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &old in &self.order {
            functions.function(types[old]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for old in self.order.clone() {
            self.parse_function_body(code, bodies[old].clone())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use wasm_encoder::{EntityType, ExportKind, ExportSection, Function, ImportSection, TypeSection};

    /// Returns a module that imports function 0, has one more function for each callee, and exports one.
    fn module(callees: [u32; 2], exported: u32) -> Vec<u8> {
        let mut types = TypeSection::new();
        types.ty().function([], []);
        let mut functions = FunctionSection::new();
        let mut code = CodeSection::new();
        for callee in callees {
            let mut function = Function::new([]);
            function.instructions().call(callee).end();
            functions.function(0);
            code.function(&function);
        }
        let mut module = Module::new();
        module
            .section(&types)
            .section(ImportSection::new().import("page", "draw", EntityType::Function(0)))
            .section(&functions)
            .section(ExportSection::new().export("start", ExportKind::Func, exported))
            .section(&code);
        module.finish()
    }

    #[test]
    fn calls_and_exports_follow_their_functions() {
        assert_eq!(sort_functions(&module([2, 0], 1)).unwrap(), module([0, 1], 2));
    }
}
