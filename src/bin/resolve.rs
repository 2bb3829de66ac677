use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: resolve::cli::Allocator = resolve::cli::Allocator;

fn main() -> ExitCode {
    resolve::cli::resolve()
}
