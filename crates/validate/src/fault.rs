//! A broken rule, before it is dressed for people, and the macros that state rules.

use std::fmt::Arguments;

use shadewright_spirv::ReadError;

pub struct Fault {
    /// Of the instruction to blame; zero for the module as a whole.
    pub offset: usize,
    pub vuid: Option<String>,
    /// Ids are written `%7`, and get their friendly names in the report.
    pub message: String,
}

pub type Result<T = ()> = std::result::Result<T, Box<Fault>>;

/// A VUID is written without `VUID-`, and a standalone rule's without `StandaloneSpirv-` too.
#[cold]
#[inline(never)]
pub fn fault(offset: usize, vuid: &str, message: Arguments) -> Box<Fault> {
    let page = if vuid.matches('-').count() == 1 { "StandaloneSpirv-" } else { "" };
    let vuid = (!vuid.is_empty()).then(|| format!("VUID-{page}{vuid}"));
    Box::new(Fault { offset, vuid, message: message.to_string() })
}

impl From<ReadError> for Box<Fault> {
    #[cold]
    fn from(error: ReadError) -> Self {
        fault(error.offset, "", format_args!("{}", error.kind))
    }
}

/// Blames the instruction of the cursor `$at`.
macro_rules! fail {
    ($at:expr, $($message:tt)+) => {
        return Err($at.fault("", format_args!($($message)+)))
    };
}

/// A rule of every environment.
macro_rules! ensure {
    ($at:expr, $holds:expr, $($message:tt)+) => {
        ensure_vu!($at, "", $holds, $($message)+)
    };
}

/// A rule of every environment that also has a Vulkan VUID.
macro_rules! ensure_vu {
    ($at:expr, $vuid:expr, $holds:expr, $($message:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            return Err($at.fault($vuid, format_args!($($message)+)));
        }
    }};
}

/// A rule of Vulkan alone.
macro_rules! vulkan {
    ($at:expr, $vuid:expr, $holds:expr, $($message:tt)+) => {
        if $at.env.is_vulkan() {
            ensure_vu!($at, $vuid, $holds, $($message)+)
        }
    };
}
