//! Minifies CSS with Servo's tokenizer. Only comments and spaces go, so syntax of any age stays as it was written.

use anyhow::{Result, anyhow};
use cssparser::{ParseError, Parser, Token};

/// A space before one of these characters can be dropped. One before `:` or `(` cannot, as in `a :hover` and `and (`.
const NO_SPACE_BEFORE: [char; 3] = ['{', ';', ','];

/// Minifies the stylesheet `source`.
///
/// An unbalanced bracket or a broken string or URL is an error, with `name` in its message.
pub fn stylesheet(name: &str, source: &str) -> Result<String> {
    let mut output = String::new();
    copy_tokens(&mut Parser::new(source), &mut output)
        .map_err(|SyntaxError { line, reason }| anyhow!("{name}:{}: {reason}", line + 1))?;
    Ok(output)
}

struct SyntaxError {
    /// The first line is 0.
    line: u32,
    reason: &'static str,
}

/// Copies tokens to `output`, up to the end of the block that `parser` is in.
fn copy_tokens(parser: &mut Parser, output: &mut String) -> Result<(), SyntaxError> {
    let mut takes_space = false;
    let mut has_space = false;
    let mut has_comment = false;
    loop {
        let (start, line) = (parser.position(), parser.current_source_location().line);
        let Ok(token) = parser.next_including_whitespace_and_comments().cloned() else { return Ok(()) };
        let text = parser.slice_from(start);
        match token {
            Token::WhiteSpace(_) => has_space = true,
            Token::Comment(_) if text.ends_with("*/") => has_comment = true,
            Token::Comment(_) => return Err(SyntaxError { line, reason: "this comment is not closed" }),
            _ if token.is_parse_error() => {
                return Err(SyntaxError { line, reason: "a stray bracket, or a broken string or URL" });
            }
            _ => {
                if takes_space && !text.starts_with(NO_SPACE_BEFORE) {
                    // A comment between tokens cannot become a space, which would be a combinator in a selector.
                    if has_space {
                        output.push(' ');
                    } else if has_comment {
                        output.push_str("/**/");
                    }
                }
                output.push_str(text);
                if let Some(closer) = closer(&token) {
                    copy_block(parser, output, closer, line)?;
                }
                takes_space = !matches!(
                    token,
                    Token::CurlyBracketBlock | Token::Semicolon | Token::Comma | Token::Colon
                );
                has_space = false;
                has_comment = false;
            }
        }
    }
}

/// Returns the bracket that ends the block which `token` opens, if it opens one.
fn closer(token: &Token) -> Option<&'static str> {
    match token {
        Token::CurlyBracketBlock => Some("}"),
        Token::SquareBracketBlock => Some("]"),
        Token::ParenthesisBlock | Token::Function(_) => Some(")"),
        _ => None,
    }
}

/// Copies the rest of the block that was opened on `line`.
fn copy_block(parser: &mut Parser, output: &mut String, closer: &str, line: u32) -> Result<(), SyntaxError> {
    let mut copied = Err(SyntaxError { line, reason: "blocks are nested too deeply" });
    let end = parser.parse_nested_block(|inside| {
        copied = copy_tokens(inside, output);
        Ok::<_, ParseError<()>>(inside.position())
    });
    copied?;
    // CSS lets the end of the file close a block, but in our files that is a bracket that was forgotten.
    if !end.is_ok_and(|end| parser.slice_from(end) == closer) {
        return Err(SyntaxError { line, reason: "this bracket is not closed" });
    }
    output.push_str(closer);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modern_syntax_and_meaningful_spaces_stay() {
        let source = r#"/* Gone. */
            @container frame (400px <= width < 600px) and (height > 2em) {
              .a :hover, .b:has(> .c) .d/* Gone. */.e {
                color: color-mix(in oklab, var(--ink) 40%, transparent);
                width: calc( 1px + -2px );
                content: "/* kept  */";
                & [hidden] b { top: 0 }
              }
            }"#;
        let wanted = concat!(
            "@container frame (400px <= width < 600px) and (height > 2em){.a :hover,.b:has(> .c) .d/**/.e{",
            "color:color-mix(in oklab,var(--ink) 40%,transparent);width:calc(1px + -2px);",
            r#"content:"/* kept  */";& [hidden] b{top:0}}}"#
        );
        assert_eq!(stylesheet("a.css", source).unwrap(), wanted);
    }

    #[test]
    fn an_error_names_the_file_and_the_line() {
        for broken in
            ["b { top: 0", "b { c { top: 0 }", "}", "b { top: calc(1px; }", "b { content: \"a\n }", "/* b"]
        {
            let message = stylesheet("a.css", &format!("a {{ top: 0 }}\n{broken}")).unwrap_err().to_string();
            assert!(message.starts_with("a.css:2: "), "{broken}: {message}");
        }
    }
}
