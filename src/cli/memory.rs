//! The allocator of the two binaries. A program that embeds the library keeps its own.

pub use mimalloc::MiMalloc as Allocator;

/// Must run before any parser exists.
pub fn serve_tree_sitter() {
    use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
    // SAFETY: the four functions are one allocator's, and no other thread has started.
    unsafe {
        tree_sitter::set_allocator(Some(tree_sitter::Allocator {
            malloc: mi_malloc,
            calloc: mi_calloc,
            realloc: mi_realloc,
            free: mi_free,
        }))
    };
}
