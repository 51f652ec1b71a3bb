//! The flags that give a shader its buffers and images, and that ask for them back.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use shadewright::run::{
    Address, AddressMode, BindingKind, Compare, Descriptor, Filter, Job, Resource, Sampler, Shader, Slot,
};
use shadewright::source::limits::run::DESCRIPTORS;

use super::sizes;
use crate::files;

#[derive(clap::Args)]
#[group(id = "job")]
#[command(next_help_heading = "Data")]
pub struct Args {
    /// A buffer: a file of bytes, a .json file, JSON itself, or zeros:BYTES. Repeat a slot to fill an array
    #[arg(long, value_name = "SET:BINDING=DATA", value_parser = pair::<Slot>)]
    buffer: Vec<(Slot, String)>,
    /// The push constants, given like a buffer
    #[arg(long, value_name = "DATA")]
    push_constants: Option<String>,
    /// An image: a PNG file, or zeros:WIDTHxHEIGHT[xDEPTH]
    #[arg(long, value_name = "SET:BINDING=FILE", value_parser = pair::<Slot>)]
    texture: Vec<(Slot, String)>,
    /// Any of nearest, linear, repeat, mirror, clamp, border, less and greater, with commas [default: linear,repeat]
    #[arg(long, value_name = "SET:BINDING=WORDS", value_parser = pair::<Slot>)]
    sampler: Vec<(Slot, String)>,
    /// Put the device address of a buffer at a byte of another, or of the push constants
    #[arg(long, value_name = "(SET:BINDING|push)+BYTE=SET:BINDING", value_parser = pair::<String>)]
    address: Vec<(String, String)>,
    /// Write a buffer or an image afterwards: as JSON to .json, as a picture to .png, else as bytes
    #[arg(long, value_name = "SET:BINDING=FILE", value_parser = pair::<Slot>)]
    save: Vec<(Slot, String)>,
    /// Print a buffer afterwards, as one line of JSON
    #[arg(long, value_name = "SET:BINDING")]
    print: Vec<Slot>,
}

pub fn pair<K: FromStr<Err: ToString>>(text: &str) -> Result<(K, String), String> {
    let (key, value) = text.split_once('=').ok_or("expected an `=`")?;
    Ok((key.parse().map_err(|error: K::Err| error.to_string())?, value.into()))
}

fn has_extension(path: &str, wanted: &str) -> bool {
    Path::new(path).extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// For the buffer at `slot`, or the push constants.
fn bytes(shader: &Shader, slot: Option<Slot>, data: &str) -> Result<Vec<u8>> {
    let json = |text: &str| anyhow::Ok(shader.bytes_from_json(slot, &serde_json::from_str(text)?)?);
    match data.strip_prefix("zeros:") {
        Some(size) => Ok(Resource::zeros(size.parse().context("expected a number of bytes")?)?.bytes),
        None if data.starts_with(['[', '{']) => json(data),
        None if has_extension(data, "json") => json(&files::read_text(data.as_ref())?).with_context(|| data.to_owned()),
        None => files::read(data.as_ref()),
    }
}

fn texture(shader: &Shader, slot: Slot, data: &str) -> Result<Resource> {
    let binding = shader
        .binding(slot)
        .filter(|binding| !binding.kind.is_buffer())
        .context("the shader declares no image there")?;
    Ok(match data.strip_prefix("zeros:") {
        Some(size) => Resource::blank(shader.image(binding, sizes(size).map_err(anyhow::Error::msg)?))?,
        None => shader.texture_from_png(binding, &files::read(data.as_ref())?)?,
    })
}

fn sampler(words: &str) -> Result<Sampler> {
    let mut sampler = Sampler { magnify: Filter::Linear, minify: Filter::Linear, ..Sampler::default() };
    for word in words.split_terminator(',') {
        match word {
            "nearest" => (sampler.magnify, sampler.minify) = (Filter::Nearest, Filter::Nearest),
            "linear" => (sampler.magnify, sampler.minify) = (Filter::Linear, Filter::Linear),
            "repeat" => sampler.address_modes = [AddressMode::Repeat; 3],
            "mirror" => sampler.address_modes = [AddressMode::MirroredRepeat; 3],
            "clamp" => sampler.address_modes = [AddressMode::ClampToEdge; 3],
            "border" => sampler.address_modes = [AddressMode::ClampToBorder; 3],
            "less" => sampler.compare = Some(Compare::LessOrEqual),
            "greater" => sampler.compare = Some(Compare::GreaterOrEqual),
            _ => bail!("`{word}` is not nearest, linear, repeat, mirror, clamp, border, less or greater"),
        }
    }
    Ok(sampler)
}

fn resource_at(job: &Job, slot: Slot) -> Result<usize> {
    job.resource_at(slot).with_context(|| format!("no buffer or image was given for {slot}"))
}

impl Args {
    pub fn is_used(&self) -> bool {
        let slots = [&self.buffer, &self.texture, &self.sampler, &self.save];
        slots.iter().any(|list| !list.is_empty())
            || self.push_constants.is_some()
            || !self.address.is_empty()
            || !self.print.is_empty()
    }

    pub fn build(&self, shader: &Shader) -> Result<Job> {
        let mut job = Job::default();
        for (slot, data) in &self.buffer {
            job.bind(
                *slot,
                Resource::buffer(bytes(shader, Some(*slot), data).with_context(|| format!("--buffer {slot}"))?),
                None,
            );
        }
        for (slot, data) in &self.texture {
            job.bind(*slot, texture(shader, *slot, data).with_context(|| format!("--texture {slot}"))?, None);
        }
        job.push_constants = self
            .push_constants
            .as_ref()
            .map(|data| bytes(shader, None, data))
            .transpose()
            .context("--push-constants")?
            .unwrap_or_default();
        self.add_samplers(shader, &mut job)?;
        for (place, target) in &self.address {
            let (holder, offset) = place.split_once('+').unwrap_or((place, "0"));
            let holder = (holder != "push").then(|| resource_at(&job, holder.parse()?)).transpose()?;
            let offset = offset.parse().with_context(|| format!("`{offset}` is not a number of bytes"))?;
            job.addresses.push(Address { holder, offset, target: resource_at(&job, target.parse()?)? });
        }
        for &slot in self.save.iter().map(|save| &save.0).chain(&self.print) {
            resource_at(&job, slot)?;
        }
        Ok(job)
    }

    fn add_samplers(&self, shader: &Shader, job: &mut Job) -> Result<()> {
        let sampling = || shader.bindings.iter().filter(|binding| binding.kind.has_sampler());
        for (slot, _) in &self.sampler {
            ensure!(
                sampling().any(|binding| binding.slot == *slot),
                "--sampler {slot}: the shader declares no sampler there"
            );
        }
        for binding in sampling() {
            let sampler =
                sampler(self.sampler.iter().rfind(|given| given.0 == binding.slot).map_or("", |given| &given.1))?;
            let descriptors = job.bindings.entry(binding.slot).or_default();
            if binding.kind == BindingKind::Sampler && descriptors.is_empty() {
                descriptors.resize(DESCRIPTORS.most.min(binding.count.unwrap_or(1) as usize), Descriptor::default());
            }
            descriptors.iter_mut().for_each(|descriptor| descriptor.sampler = Some(sampler));
        }
        Ok(())
    }

    /// All that is to be written, so that an error leaves no file half done.
    pub fn results(&self, shader: &Shader, job: &Job) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let json = |slot, resource: &Resource| {
            Ok(format!("{}\n", shader.bytes_to_json(Some(slot), &resource.bytes)?).into_bytes())
        };
        let saved = self.save.iter().map(|(slot, path)| (*slot, &**path, has_extension(path, "json")));
        let output = |(slot, path, is_json): (Slot, &str, bool)| {
            let resource = &job.resources[resource_at(job, slot)?];
            let bytes: Result<_> = if is_json {
                json(slot, resource)
            } else if has_extension(path, "png") {
                Ok(resource.to_png()?)
            } else {
                Ok(resource.bytes.clone())
            };
            Ok((path.into(), bytes?))
        };
        saved.chain(self.print.iter().map(|&slot| (slot, "-", true))).map(output).collect()
    }
}
