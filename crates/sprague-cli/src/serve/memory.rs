//! Gives the memory of finished questions back to the system.
//!
//! The GNU allocator keeps what each thread has freed, for that thread. Others return it unasked.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)] // Only the C library can do this.
mod gnu {
    use std::ffi::c_int;

    pub const M_TRIM_THRESHOLD: c_int = -1;
    pub const M_MMAP_THRESHOLD: c_int = -3;

    // SAFETY: these are the signatures in <malloc.h>. They take no pointer, and lock what they change.
    unsafe extern "C" {
        pub safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
        pub safe fn malloc_trim(pad: usize) -> c_int;
    }
}

/// Has large blocks returned as soon as they are freed. Call it before any thread is started.
pub fn keep_little() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for threshold in [gnu::M_TRIM_THRESHOLD, gnu::M_MMAP_THRESHOLD] {
        gnu::mallopt(threshold, 1 << 20);
    }
}

/// Returns the pages that small blocks have left empty.
pub fn give_back() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    gnu::malloc_trim(0);
}
