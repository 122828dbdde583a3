//! Evidence that an x86-64 processor has an instruction set.

#![expect(unsafe_code, reason = "calls code that is compiled for detected instructions")]

/// One list serves to detect the features and to enable them, so the two cannot differ.
macro_rules! evidence {
    ($name:ident: $($feature:tt)+) => {
        /// A value of this type exists only if the processor has these instructions.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(());

        impl $name {
            pub(super) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            /// Runs `work` compiled for these instructions.
            #[inline(always)]
            pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                fn enabled<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: `self` comes from `detect`, which found these very features.
                unsafe { enabled(work) }
            }
        }
    };
}

evidence!(HasAvx2: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
evidence!(HasAvx512:
    "avx2" "bmi1" "bmi2" "lzcnt" "popcnt" "gfni"
    "avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl" "avx512vbmi" "avx512vpopcntdq"
);
