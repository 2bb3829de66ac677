//! `peers parse FILE...` is a bare tree-sitter parse with the system allocator, by the published grammar for JavaScript, and
//! `peers parse-ours FILE...` the same by ours. `peers oxc FILE...` is oxc's parser and semantic pass, and
//! `peers measure COMMAND...` prints a process's seconds and peak kilobytes.

use std::process::{Command, Stdio};
use std::time::Instant;

use oxc_allocator::Allocator;
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use tree_sitter_language::LanguageFn;

unsafe extern "C" {
    fn tree_sitter_decaf() -> *const ();
    fn tree_sitter_ecmascript() -> *const ();
}

fn read(path: &str) -> String {
    std::fs::read_to_string(path).expect("the input is readable")
}

fn parse(paths: &[String], javascript: LanguageFn) {
    // SAFETY: tree-sitter generated this function.
    let decaf = unsafe { LanguageFn::from_raw(tree_sitter_decaf) };
    let language = if paths[0].ends_with(".decaf") { decaf } else { javascript };
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&language.into()).expect("the versions agree");
    // The last tree is not freed, so that the floor is the parse alone.
    std::mem::forget(paths.iter().fold(None, |_, path| parser.parse(read(path), None)));
}

fn oxc(paths: &[String]) {
    for path in paths {
        let (allocator, text) = (Allocator::default(), read(path));
        let parsed = oxc_parser::Parser::new(&allocator, &text, SourceType::unambiguous().with_jsx(true)).parse();
        std::hint::black_box(SemanticBuilder::new().with_check_syntax_error(true).build(&parsed.program));
    }
}

fn measure(command: &[String]) {
    let started = Instant::now();
    let status = Command::new(&command[0]).args(&command[1..]).stdout(Stdio::null()).stderr(Stdio::null()).status();
    let seconds = started.elapsed().as_secs_f64();
    // SAFETY: all zeros is a valid `rusage`, and the call only writes to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    println!("{seconds} {} {}", usage.ru_maxrss, status.expect("the command starts").code().unwrap_or(-1));
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.split_first() {
        Some((mode, rest)) if mode == "parse" => parse(rest, tree_sitter_javascript::LANGUAGE),
        // SAFETY: tree-sitter generated this function.
        Some((mode, rest)) if mode == "parse-ours" => {
            parse(rest, unsafe { LanguageFn::from_raw(tree_sitter_ecmascript) })
        }
        Some((mode, rest)) if mode == "oxc" => oxc(rest),
        Some((mode, rest)) if mode == "measure" => measure(rest),
        _ => eprintln!("usage: peers parse|parse-ours|oxc|measure ARGUMENT..."),
    }
}
