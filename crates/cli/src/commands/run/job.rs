//! The flags that give a shader its buffers and images, and that ask for them back.
//!
//! Wherever a flag takes a slot, that is `SET:BINDING` or the name that the shader declares.

use std::path::Path;

use anyhow::{Context, Result};
use shadewright::run::{Address, Binding, BindingKind, FileFormat, Job, Pictures, Resource, Shader};

use super::data::{self, Form};
use super::sizes;
use crate::files::{self, Output};
use crate::report::to_stderr;

#[derive(clap::Args)]
#[group(id = "job")]
#[command(next_help_heading = "Data (a SLOT is a name, or SET:BINDING)")]
pub struct Args {
    /// A buffer: JSON, a .json or .npy file, a file of bytes, or zeros:BYTES. Repeat a slot to fill an array
    #[arg(long, value_name = "SLOT=DATA", value_parser = pair)]
    buffer: Vec<(String, String)>,
    /// The push constants, given like a buffer
    #[arg(long, value_name = "DATA")]
    push_constants: Option<String>,
    /// An image: a PNG, JPEG, EXR or .npy file, or zeros:WIDTHxHEIGHT[xDEPTH]
    #[arg(long, value_name = "SLOT=FILE", value_parser = pair)]
    texture: Vec<(String, String)>,
    /// Give each sampled texture all its mipmap levels
    #[arg(long)]
    mipmaps: bool,
    /// Round and clamp a picture to the format that the shader declares, instead of refusing it
    #[arg(long)]
    allow_rounding: bool,
    /// Any of nearest, linear, repeat, mirror, clamp, border, and a comparison such as less or greater-equal, with
    /// commas [default: linear,repeat]
    #[arg(long, value_name = "SLOT=WORDS", value_parser = pair)]
    sampler: Vec<(String, String)>,
    /// Put the device address of a buffer at a byte of another, or of the push constants
    #[arg(long, value_name = "(SLOT|push)+BYTE=SLOT", value_parser = pair)]
    address: Vec<(String, String)>,
    /// Write a buffer or an image afterwards, to .json, .npy, .png or .exr, or else as bytes
    #[arg(long, value_name = "SLOT=FILE", value_parser = pair)]
    save: Vec<(String, String)>,
    /// Print a buffer afterwards, as one line of JSON
    #[arg(long, value_name = "SLOT")]
    print: Vec<String>,
}

pub fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or("expected an `=`")
}

fn resource_at(shader: &Shader, job: &Job, name: &str) -> Result<usize> {
    job.resource_at(shader.slot_named(name)?).with_context(|| format!("no buffer or image was given for {name}"))
}

/// Says so if a PNG file is going to lose floats that are outside its range.
pub fn warn_of_clamping(path: &Path, form: Form, resource: &Resource) {
    let Some(image) =
        resource.image.filter(|it| form == Form::Array(FileFormat::Png) && it.format.is_signed_or_float())
    else {
        return;
    };
    let mut values = resource.bytes.chunks_exact(image.format.size()).flat_map(|texel| image.format.decode(texel));
    if let Some(value) = values.find(|value| !(0.0..=1.0).contains(value)) {
        let (path, value) = (path.display(), value as f32);
        to_stderr(&format!("{path}: warning: PNG clamps values such as {value} to 0 and 1; .exr and .npy keep them\n"));
    }
}

impl Args {
    pub fn is_used(&self) -> bool {
        [&self.buffer, &self.texture, &self.sampler, &self.save, &self.address].iter().any(|list| !list.is_empty())
            || self.push_constants.is_some()
            || self.mipmaps
            || !self.print.is_empty()
    }

    /// The job that the flags describe.
    pub fn build(&self, shader: &Shader, is_shadertoy: bool) -> Result<Job> {
        let mut job = Job::default();
        for (name, data) in &self.buffer {
            let slot = shader.slot_named(name)?;
            let bytes = data::buffer(shader, Some(slot), data).with_context(|| format!("--buffer {name}"))?;
            job.bind(slot, Resource::buffer(bytes), None);
        }
        for (name, data) in &self.texture {
            let slot = shader.slot_named(name)?;
            let is_image = |it: &&Binding| it.slot == slot && !it.kind.is_buffer() && it.kind != BindingKind::Sampler;
            let binding = shader.bindings.iter().filter(is_image).min_by_key(|binding| !binding.is_used);
            let binding = binding.with_context(|| format!("--texture {name}: the shader declares no image there"))?;
            let image = self.image(shader, binding, data, is_shadertoy).with_context(|| format!("--texture {name}"))?;
            job.bind(slot, image, None);
        }
        if let Some(data) = &self.push_constants {
            job.push_constants = data::buffer(shader, None, data).context("--push-constants")?;
        }
        job.add_samplers(shader, &self.sampler).context("--sampler")?;
        for (place, target) in &self.address {
            let (holder, offset) = place.split_once('+').unwrap_or((place, "0"));
            let holder = (holder != "push").then(|| resource_at(shader, &job, holder)).transpose()?;
            let offset = offset.parse().with_context(|| format!("`{offset}` is not a number of bytes"))?;
            job.addresses.push(Address { holder, offset, target: resource_at(shader, &job, target)? });
        }
        // A mistake in these is better found before a long run than after it.
        for (name, _, _) in self.wanted()? {
            resource_at(shader, &job, name)?;
        }
        Ok(job)
    }

    fn image(&self, shader: &Shader, binding: &Binding, data: &str, is_shadertoy: bool) -> Result<Resource> {
        let resource = match data.strip_prefix("zeros:") {
            Some(size) => Resource::blank(shader.image(binding, sizes(size).map_err(anyhow::Error::msg)?))?,
            None => shader.texture(binding, &data::picture(data.as_ref())?, self.allow_rounding)?,
        };
        let pictures = Pictures { may_round: self.allow_rounding, has_mipmaps: self.mipmaps, is_bottom_up: false };
        Ok(if is_shadertoy { shadewright::shadertoy::pictures(pictures) } else { pictures }
            .arrange(binding, resource)?)
    }

    /// Each slot to be written, with its path and its form.
    fn wanted(&self) -> Result<Vec<(&str, &Path, Form)>> {
        let saved =
            self.save.iter().map(|(name, path)| Ok((&**name, path.as_ref(), Form::of(path.as_ref(), Form::Bytes)?)));
        saved.chain(self.print.iter().map(|name| Ok((&**name, Path::new("-"), Form::Json)))).collect()
    }

    /// All that is to be written. A buffer or an image may go back to the file that it came from, and to no other input.
    pub fn results(&self, shader: &Shader, job: &Job) -> Result<Vec<Output<'static>>> {
        let output = |(name, path, form): (&str, &Path, Form)| {
            let (slot, resource) = (shader.slot_named(name)?, &job.resources[resource_at(shader, job, name)?]);
            let bytes = form.encode(shader, Some(slot), resource).with_context(|| format!("cannot save {name}"))?;
            warn_of_clamping(path, form, resource);
            let given = self.buffer.iter().chain(&self.texture).filter(|(name, _)| shader.slot_named(name) == Ok(slot));
            let sources: Vec<_> =
                given.map(|(_, data)| data).filter(|data| !files::is_standard_stream(data.as_ref())).collect();
            Ok(Output::new(path, bytes).editing(&sources))
        };
        self.wanted()?.into_iter().map(output).collect()
    }
}
