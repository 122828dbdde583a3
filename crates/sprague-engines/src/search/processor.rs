//! The search's use of the hardware: the best instructions that the processor turns out to have,
//! and hints about memory. None of it changes a result.
#![allow(unsafe_code)]

/// Runs `work` with bit counting and vector instructions where they exist. Only code that is
/// inlined into `work` gains, so mark it and what it calls `#[inline(always)]`.
#[inline(always)]
pub(super) fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    match *x86::LEVEL {
        // SAFETY: the level was detected from exactly the features that each function enables.
        x86::Level::Avx512 => return unsafe { x86::avx512(work) },
        // SAFETY: as above.
        x86::Level::Avx2 => return unsafe { x86::avx2(work) },
        x86::Level::Baseline => {}
    }
    work()
}

/// Starts to load a value into the cache.
#[inline(always)]
pub(super) fn prefetch<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch reads nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_value).cast());
    }
}

/// Asks for large pages, since random probes of a table otherwise miss the address cache each time.
pub(super) fn prefer_large_pages<T>(_memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const LARGE_PAGE: usize = 2 << 20;
        let start = _memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(LARGE_PAGE);
        let length = size_of_val(_memory).saturating_sub(skipped) / LARGE_PAGE * LARGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies within the slice, and this advice leaves its contents alone.
            unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::sync::LazyLock;

    #[derive(Clone, Copy)]
    pub enum Level {
        Baseline,
        Avx2,
        Avx512,
    }

    macro_rules! level {
        ($run:ident, $detect:ident, $($feature:tt),+) => {
            $(#[target_feature(enable = $feature)])+
            pub fn $run<R>(work: impl FnOnce() -> R) -> R {
                work()
            }

            fn $detect() -> bool {
                $(is_x86_feature_detected!($feature))&&+
            }
        };
    }

    level!(avx2, has_avx2, "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
    level!(
        avx512,
        has_avx512,
        "avx512f",
        "avx512bw",
        "avx512cd",
        "avx512dq",
        "avx512vl",
        "avx512vpopcntdq",
        "gfni",
        "bmi1",
        "bmi2",
        "lzcnt",
        "popcnt"
    );

    pub static LEVEL: LazyLock<Level> = LazyLock::new(|| match (has_avx512(), has_avx2()) {
        (true, _) => Level::Avx512,
        (_, true) => Level::Avx2,
        _ => Level::Baseline,
    });
}
