//! The flags of `translate` that only MSL has.

use shadewright::translate::MslOptions;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Writing MSL")]
pub struct MslArgs {
    /// Write for iOS, and not macOS
    #[arg(long)]
    ios: bool,
    /// Gather each descriptor set in an argument buffer
    #[arg(long)]
    argument_buffers: bool,
    /// Read input attachments from the colour attachments
    #[arg(long)]
    framebuffer_fetch: bool,
}

impl MslArgs {
    pub fn add_to(&self, options: MslOptions) -> MslOptions {
        let Self { ios, argument_buffers, framebuffer_fetch } = *self;
        MslOptions { ios, argument_buffers, whole_argument_buffers: true, framebuffer_fetch, ..options }
    }
}
