//! Reads TypeScript and JavaScript with SWC, on a stack that is large enough for the file.
//!
//! SWC recurses freely and a stack overflow cannot be caught, so a tree never leaves the thread that built it:
//! the caller reads it there and returns plain data.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use swc_common::comments::SingleThreadedComments;
use swc_common::{BytePos, Spanned};
use swc_ecma_ast::{EsVersion, Module, ModuleItem};
use swc_ecma_parser::error::{Error, SyntaxError};
use swc_ecma_parser::{EsSyntax, Lexer, Parser, StringInput, Syntax, TsSyntax};

use super::nesting;
use crate::source::{Diagnostic, SourceFile, Span, code, conflict};

const BASE_STACK: usize = 8 << 20;
const STACK_PER_LEVEL: usize = 16 << 10;
/// What a worker of [`map_in_parallel`] holds: about 600 lines. Stack that is never touched costs no memory.
const WORKER_LEVELS: usize = 12_000;

thread_local! {
    /// How many levels of syntax this thread's stack is known to hold.
    static LEVELS: Cell<usize> = const { Cell::new(0) };
}

pub struct Parsed {
    pub module: Module,
    /// In the order of the text.
    pub comments: Vec<Comment>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comment {
    /// With the `//`, or the `/*` and `*/`.
    pub span: Span,
    /// Without them, and not trimmed.
    pub text: String,
}

/// Parses `file` as its ending says (TypeScript if it says nothing) and hands the tree to `read`.
/// Any syntax error fails, even one that SWC can recover from.
pub fn parse<T: Send>(file: &SourceFile, read: impl FnOnce(&Parsed) -> T + Send) -> Result<T, Diagnostic> {
    let levels = nesting::levels_needed(&file.text).map_err(|offset| {
        Diagnostic::error(code::SYNTAX, "this code is nested too deeply to be read")
            .help("split the expression into several statements")
            .at(file, Span::at(offset))
    })?;
    let work = || parse_here(file).map(|parsed| read(&parsed));
    if levels <= LEVELS.get() {
        return work();
    }
    thread::scope(|scope| match spawn(scope, levels, work) {
        Ok(worker) => join(worker),
        Err(error) => Err(Diagnostic::error(code::IO, format!("there is no memory to read this file: {error}"))
            .help("split the file")
            .in_file(&file.path)),
    })
}

/// Maps `items` on every core, keeping their order. Inside `work`, [`parse`] starts no thread for a small file.
pub fn map_in_parallel<I: Sync, T: Send>(items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let drain = || {
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < items.len());
        std::iter::from_fn(take).map(|index| (index, work(&items[index]))).collect::<Vec<_>>()
    };
    let count = if items.len() < 2 { 0 } else { rayon::current_num_threads().min(items.len()) };
    let mut results: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..count).flat_map(|_| spawn(scope, WORKER_LEVELS, drain)).collect();
        workers.into_iter().flat_map(join).collect()
    });
    // Nothing is left unless no worker was started.
    results.extend(drain());
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// The bytes of the file that a node of its tree covers.
pub fn span_of(span: swc_common::Span) -> Span {
    Span::new(span.lo.0.saturating_sub(1) as usize, span.hi.0.saturating_sub(1) as usize)
}

fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    levels: usize,
    work: impl FnOnce() -> T + Send + 'scope,
) -> std::io::Result<thread::ScopedJoinHandle<'scope, T>> {
    thread::Builder::new().stack_size(BASE_STACK + levels * STACK_PER_LEVEL).spawn_scoped(scope, move || {
        LEVELS.set(levels);
        work()
    })
}

fn join<T>(worker: thread::ScopedJoinHandle<T>) -> T {
    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn parse_here(file: &SourceFile) -> Result<Parsed, Diagnostic> {
    let syntax = syntax_for(&file.path);
    let parsed = match parse_as(&file.text, syntax, false) {
        // CommonJS allows what a module forbids, such as `return` at the top and `package` as a name.
        Err(error) if !syntax.typescript() => parse_as(&file.text, syntax, true).or(Err(error)),
        parsed => parsed,
    };
    parsed.map_err(|error| syntax_error(file, &error))
}

fn syntax_for(path: &str) -> Syntax {
    match path.rsplit('.').next() {
        Some("js" | "jsx" | "mjs" | "cjs") => Syntax::Es(EsSyntax {
            jsx: true,
            decorators: true,
            auto_accessors: true,
            explicit_resource_management: true,
            ..EsSyntax::default()
        }),
        ending => Syntax::Typescript(TsSyntax {
            tsx: ending == Some("tsx"),
            dts: [".d.ts", ".d.mts", ".d.cts"].iter().any(|ending| path.ends_with(ending)),
            decorators: true,
            ..TsSyntax::default()
        }),
    }
}

fn parse_as(text: &str, syntax: Syntax, is_commonjs: bool) -> Result<Parsed, Error> {
    let comments = SingleThreadedComments::default();
    let input = StringInput::new(text, BytePos(1), BytePos(1 + text.len() as u32));
    let mut parser = Parser::new_from(Lexer::new(syntax, EsVersion::latest(), input, Some(&comments)));
    let module = if is_commonjs {
        parser.parse_commonjs().map(|script| Module {
            span: script.span,
            body: script.body.into_iter().map(ModuleItem::Stmt).collect(),
            shebang: script.shebang,
        })
    } else {
        parser.parse_module()
    };
    if let Some(first) = parser.take_errors().into_iter().min_by_key(|error| error.span().lo) {
        return Err(first);
    }
    Ok(Parsed { module: module?, comments: in_order(&comments) })
}

fn in_order(comments: &SingleThreadedComments) -> Vec<Comment> {
    let (leading, trailing) = comments.borrow_all();
    let all = leading.values().chain(trailing.values()).flatten();
    let mut all: Vec<_> =
        all.map(|found| Comment { span: span_of(found.span), text: found.text.to_string() }).collect();
    all.sort_by_key(|comment| comment.span);
    all.dedup();
    all
}

fn syntax_error(file: &SourceFile, error: &Error) -> Diagnostic {
    let marker = file.text.lines().position(|line| line.starts_with("<<<<<<<")).map(|index| file.line_span(index + 1));
    let is_marker = matches!(error.kind(), SyntaxError::TS1185);
    match marker.or(is_marker.then(|| span_of(error.span()))) {
        Some(span) => Diagnostic::error(code::SYNTAX, "this file holds a merge conflict marker")
            .help(format!("in generated code, {}; in your own, resolve the conflict", conflict::ADVICE))
            .at(file, span),
        None => Diagnostic::error(code::SYNTAX, format!("syntax error: {}", error.kind().msg()))
            .help("correct the code; the rest of the file cannot be read until then")
            .at(file, span_of(error.span())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_items(path: &str, text: &str) -> Result<usize, Diagnostic> {
        parse(&SourceFile::new(path, text), |parsed| parsed.module.body.len())
    }

    #[test]
    fn the_ending_chooses_the_language() {
        assert_eq!(count_items("a.ts", "const a = <T>b;"), Ok(1));
        assert_eq!(count_items("a.tsx", "const a: B = <p>it's</p>;"), Ok(1));
        assert_eq!(count_items("a.jsx", "import a from 'a'; await <p />;"), Ok(2));
        assert_eq!(count_items("a.js", "const package = 1; return;"), Ok(2));
        assert!(count_items("a.js", "const a: B = 1;").is_err());
    }

    #[test]
    fn spans_count_every_byte() {
        let file = SourceFile::new("a.ts", "\u{feff}// é\r\nf(/* b */);\r\n// c");
        let (item, comments) = parse(&file, |it| (span_of(it.module.body[0].span()), it.comments.clone())).unwrap();
        assert_eq!(file.slice(item), "f(/* b */);");
        let comments: Vec<_> = comments.iter().map(|comment| file.slice(comment.span)).collect();
        assert_eq!(comments, ["// é", "/* b */", "// c"]);
    }

    #[test]
    fn errors_that_swc_recovers_from_are_located() {
        assert_eq!(count_items("a.ts", "f();\nconst a = 1 const b = 2").unwrap_err().line, Some(2));
        let conflict = count_items("a.ts", "f();\n<<<<<<< HEAD\na();\n=======\nb();\n>>>>>>> x\n").unwrap_err();
        assert_eq!((conflict.line, conflict.message.contains("conflict")), (Some(2), true));
    }

    #[test]
    fn deep_code_is_refused_without_a_crash() {
        for piece in ["(", "!", "a=>", "A<B,", "b().", "1+", "(\")\",", "\";\"+", "`${", "if(a);else "] {
            let error = count_items("a.ts", &format!("{}a", piece.repeat(70_000))).unwrap_err();
            assert!(error.message.contains("too deeply"), "{piece}");
        }
        assert_eq!(count_items("a.ts", &format!("{}a", "!".repeat(3_000))), Ok(1));
    }

    #[test]
    fn long_files_are_read() {
        let member = "  async save(page: Page): Promise<void> {\n    await page.getByText(\":(\").click();\n  },\n";
        assert_eq!(count_items("a.ts", &format!("export const a = {{\n{}}};", member.repeat(7_000))), Ok(1));
        assert_eq!(count_items("a.ts", &"await page.a().b(/[(']/)\n".repeat(10_000)), Ok(10_000));
        assert_eq!(count_items("a.tsx", &"f(<p>{a && <b c={`${d}`} />}</p>);\n".repeat(1_000)), Ok(1_000));
    }

    #[test]
    fn parallel_results_keep_their_order() {
        let sizes: Vec<usize> = (0..50).collect();
        assert_eq!(map_in_parallel(&sizes, |&size| count_items("a.ts", &"f();".repeat(size)).unwrap()), sizes);
    }

    #[test]
    fn random_text_never_panics() {
        let pieces: Vec<_> = "( ) { } [ ] ` ${ ' \" / /* // \\ < > é \n a ; , => else".split(' ').collect();
        let mut random = fastrand::Rng::with_seed(1);
        let texts: Vec<String> =
            (0..500).map(|_| (0..12).map(|_| pieces[random.usize(..pieces.len())]).collect()).collect();
        let results = map_in_parallel(&texts, |text| count_items("a.tsx", text));
        assert!(results.iter().filter_map(|result| result.as_ref().err()).all(|error| error.line.is_some()));
    }
}
