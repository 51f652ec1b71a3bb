//! The vertices and indices that a `RUN` draws.

use ash::vk;
use shadewright_spirv::ExecutionModel;

use super::Script;
use super::commands::Work;
use super::pipelines::{Pipeline, VertexData};
use crate::error::input;
use crate::vulkan::{Draw, VertexInput};
use crate::{Format, Job, Result};

/// The corners of a rectangle as a strip, and of a grid's cell as two triangles. Scripts depend on this order, through
/// `gl_VertexIndex` and flat inputs.
const RECTANGLE: [[u32; 2]; 4] = [[0, 1], [0, 0], [1, 1], [1, 0]];
const CELL: [[u32; 2]; 6] = [[1, 1], [0, 1], [0, 0], [1, 1], [0, 0], [1, 0]];

pub fn draw<'a>(script: &Script, pipeline: &'a Pipeline, work: &Work, job: &Job) -> Result<Draw<'a>> {
    match *work {
        Work::Groups(_) => Ok(Draw::new(&pipeline.state)),
        Work::Grid { position, size, cells } => Ok(grid(pipeline, position, size, cells)),
        Work::Array { topology, is_indexed, first, count, first_instance, instances } => {
            let inputs: Vec<_> = pipeline.vertices.iter().map(|data| vertex_input(data, job)).collect();
            let indices = is_indexed.then(|| indices(script, pipeline, job)).transpose()?;
            let vertices = inputs.iter().filter(|input| !input.is_per_instance).map(vertex_count).min();
            let count = drawn_count(first, count, indices.as_ref().map(Vec::len).or(vertices))?;
            Ok(Draw {
                inputs,
                indices,
                topology,
                first,
                count,
                first_instance,
                instances,
                ..Draw::new(&pipeline.state)
            })
        }
    }
}

fn grid(pipeline: &Pipeline, position: [f32; 2], size: [f32; 2], cells: Option<[u32; 2]>) -> Draw<'_> {
    let ([columns, rows], pattern) = cells.map_or(([1; 2], &RECTANGLE[..]), |cells| (cells, &CELL[..]));
    let corners =
        (0..rows * columns).flat_map(|cell| pattern.iter().map(move |[x, y]| [cell % columns + x, cell / columns + y]));
    let clip = |corner: [u32; 2]| {
        let pixel = |axis: usize| position[axis] + size[axis] * corner[axis] as f32 / [columns, rows][axis] as f32;
        [0, 1].map(|axis| pixel(axis) / pipeline.state.size[axis] as f32 * 2.0 - 1.0)
    };
    let bytes = corners.flat_map(clip).flat_map(f32::to_le_bytes).collect();
    let format = Format::from_name("R32G32_SFLOAT").expect("it is a format of Vulkan");
    let topology = match cells {
        _ if pipeline.shaders.iter().any(|shader| shader.stage == ExecutionModel::TessellationControl) => {
            vk::PrimitiveTopology::PATCH_LIST
        }
        None => vk::PrimitiveTopology::TRIANGLE_STRIP,
        Some(_) => vk::PrimitiveTopology::TRIANGLE_LIST,
    };
    let inputs = vec![VertexInput { location: 0, format, stride: 8, is_per_instance: false, bytes }];
    Draw { inputs, topology, count: pattern.len() as u32 * rows * columns, ..Draw::new(&pipeline.state) }
}

fn vertex_input(data: &VertexData, job: &Job) -> VertexInput {
    let VertexData { buffer, location, format, offset, stride, is_per_instance } = *data;
    let bytes = job.resources[buffer].bytes.get(offset..).unwrap_or(&[]).to_vec();
    VertexInput { location, format, stride, is_per_instance, bytes }
}

/// With a stride of zero, one vertex serves for any number.
fn vertex_count(input: &VertexInput) -> usize {
    let Some(last) = input.bytes.len().checked_sub(input.format.size()) else { return 0 };
    last.checked_div(input.stride as usize).map_or(usize::MAX, |more| more + 1)
}

fn indices(script: &Script, pipeline: &Pipeline, job: &Job) -> Result<Vec<u32>> {
    let buffer = pipeline.indices.ok_or_else(|| input!("an INDEXED draw needs INDEX_DATA"))?;
    let bytes = &job.resources[buffer].bytes;
    Ok(script.buffers[buffer].ty.fields_in(bytes.len()).filter_map(|field| Some(field.read(bytes)? as u32)).collect())
}

/// Without a count, all that there are from the first on.
fn drawn_count(first: u32, count: Option<u32>, available: Option<usize>) -> Result<u32> {
    match (count, available.map(|available| available.min(u32::MAX as usize) as u32)) {
        (_, Some(available)) if first.saturating_add(count.unwrap_or(0)) > available => {
            Err(input!("the draw goes past the end of its data, which has {available} items"))
        }
        (Some(count), _) => Ok(count),
        (None, Some(available)) => Ok(available - first),
        (None, None) => Err(input!("a draw without VERTEX_DATA needs a COUNT")),
    }
}
