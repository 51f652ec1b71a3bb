//! Image instructions. An image or a sampler is the number of its object; a sampled image is one of each.

use shadewright_eval::Scalar;
use shadewright_ir::Id;
use shadewright_spirv::{Dim, ImageOperands, Op};

use super::Decoder;
use super::memory::{Pointer, Space};
use crate::Result;
use crate::cpu::program::texture::{COORDINATE, COUNT, EXTRA, GRADIENTS, IMAGE, LOD, MIN_LOD, OFFSET};
use crate::cpu::program::{Action, Row, Rows, Texture, TextureOp, ZERO};
use crate::layout::Layout;

/// A texture step in the making.
struct Request {
    texture: Texture,
    inputs: [Row; COUNT],
    /// For a gather with an offset for each texel.
    offsets: Option<Rows>,
}

impl Request {
    fn set(&mut self, first: usize, rows: &[Row]) {
        self.inputs[first..].iter_mut().zip(rows).take(4).for_each(|(input, &row)| *input = row);
    }

    /// How many coordinates name a place within one layer.
    fn axes(&self) -> usize {
        match self.texture.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }
}

impl Decoder<'_> {
    /// A request on `handle`, an image or a sampled image of type `ty`.
    fn request(&mut self, op: TextureOp, ty: Id, handle: &[Row]) -> Result<Request> {
        let module = self.module;
        let image = if module[ty].op == Op::TypeSampledImage { module.operand(ty, 0) } else { ty };
        let (dim, scalar) = (Dim(module.operand(image, 1)), module.scalar(module.operand(image, 0)));
        if dim > Dim::Buffer || scalar.is_none_or(|scalar| scalar.width() != 32) {
            return Err(self.unsupported("an attachment, or an image whose texels are not of 32-bit numbers"));
        }
        let (is_array, is_signed) = (module.operand(image, 3) != 0, scalar == Some(Scalar::I32));
        let texture = Texture { op, dim, is_array, is_signed, has_gradients: false, has_reference: false };
        let mut request = Request { texture, inputs: [ZERO; COUNT], offsets: None };
        request.set(IMAGE, handle);
        Ok(request)
    }

    fn issue(&mut self, request: &Request, outputs: u32) -> Rows {
        self.compute(Action::Texture(request.texture), &request.inputs, outputs)
    }

    pub(super) fn texel_pointer(&mut self, id: Id) -> Result<Pointer> {
        let pointer = self.pointer(self.module.operand(id, 0))?;
        let image = self.load(&pointer)?;
        let mut request = self.request(TextureOp::Address, pointer.layout.ty, &image)?;
        request.set(COORDINATE, &self.operand(1)?);
        request.set(EXTRA, &self.operand(2)?);
        Ok(Pointer {
            dynamic: self.issue(&request, 1)[0],
            ..Pointer::to(Space::Memory(image[0]), Layout::explicit(self.module.pointee(id)))
        })
    }

    /// Writes a fragment's output, of type `ty`, to a pixel. An output without alpha is opaque.
    pub(super) fn write_color(&mut self, object: Row, pixel: &[Row], ty: Id, color: &[Row]) -> Result<()> {
        let shape = self
            .module
            .shape(ty)
            .filter(|shape| shape.scalar.width() == 32)
            .ok_or_else(|| self.unsupported("an output of this type"))?;
        let texture = Texture {
            op: TextureOp::Write,
            dim: Dim::Dim2D,
            is_array: false,
            is_signed: shape.scalar.is_signed(),
            has_gradients: false,
            has_reference: false,
        };
        let mut request = Request { texture, inputs: [ZERO; COUNT], offsets: None };
        request.set(IMAGE, &[object]);
        request.set(COORDINATE, pixel);
        request.set(GRADIENTS + 3, &[self.program.constant(shape.scalar.one() as u32)]);
        request.set(GRADIENTS, &color[..shape.count()]);
        self.issue(&request, 0);
        Ok(())
    }

    pub(super) fn texture(&mut self, id: Id) -> Result<Rows> {
        let (module, op) = (self.module, self.module[id].op);
        let kind = match op {
            Op::SampledImage => return Ok([self.operand(0)?, self.operand(1)?].concat().into()),
            Op::Image => return Ok(self.operand(0)?[..1].into()),
            Op::ImageRead | Op::ImageFetch => TextureOp::Read,
            Op::ImageWrite => TextureOp::Write,
            Op::ImageGather | Op::ImageDrefGather => TextureOp::Gather,
            Op::ImageQueryLod => TextureOp::Lod,
            Op::ImageQuerySize | Op::ImageQuerySizeLod | Op::ImageQueryLevels | Op::ImageQuerySamples => {
                TextureOp::Size
            }
            _ if (Op::ImageSampleImplicitLod..=Op::ImageSampleProjDrefExplicitLod).contains(&op) => TextureOp::Sample,
            _ => return Err(self.unsupported(op)),
        };
        let (handle, size) = (self.operand(0)?, self.size_of(module[id].ty)?);
        let mut request = self.request(kind, module[module.argument(id, 0)].ty, &handle)?;
        if kind == TextureOp::Size {
            return self.query(op, request, size);
        }
        request.texture.has_reference = op.name().contains("Dref");
        let has_third = request.texture.has_reference || matches!(kind, TextureOp::Write | TextureOp::Gather);
        if has_third {
            request.set(if kind == TextureOp::Write { GRADIENTS } else { EXTRA }, &self.operand(2)?);
        }
        let mut coordinate = self.operand(1)?;
        if op.name().contains("Proj") {
            let divisor = coordinate[request.axes()];
            coordinate
                .iter_mut()
                .chain([&mut request.inputs[EXTRA]])
                .for_each(|row| *row = self.float(Op::FDiv, &[*row, divisor]));
        }
        request.set(COORDINATE, &coordinate);
        if op.name().contains("Implicit") || kind == TextureOp::Lod {
            self.implicit_gradients(&mut request, &coordinate);
        }
        self.image_operands(&mut request, 2 + usize::from(has_third))?;
        Ok(match request.offsets.take() {
            // The last texel of a footprint is the one at its origin.
            Some(offsets) => (offsets.chunks(2))
                .map(|offset| {
                    request.set(OFFSET, offset);
                    self.issue(&request, 4)[3]
                })
                .collect(),
            None if kind == TextureOp::Write => self.issue(&request, 0),
            None => self.issue(&request, 4).into_iter().take(size).collect(),
        })
    }

    fn query(&mut self, op: Op, mut request: Request, size: usize) -> Result<Rows> {
        if op == Op::ImageQuerySizeLod {
            request.set(LOD, &self.operand(1)?);
        }
        let answers = self.issue(&request, 5);
        Ok(match op {
            Op::ImageQueryLevels => answers[3..4].into(),
            Op::ImageQuerySamples => answers[4..].into(),
            _ if request.texture.is_array => answers[..size - 1].iter().chain(&answers[2..3]).copied().collect(),
            _ => answers[..size].into(),
        })
    }

    fn implicit_gradients(&mut self, request: &mut Request, coordinate: &[Row]) {
        request.texture.has_gradients = true;
        for axis in [0, 1] {
            let [far, near] = self.across_quad(&coordinate[..request.axes()], axis, false);
            let slopes: Rows = far.iter().zip(&near).map(|(&far, &near)| self.float(Op::FSub, &[far, near])).collect();
            request.set(GRADIENTS + 3 * axis as usize, &slopes);
        }
    }

    fn image_operands(&mut self, request: &mut Request, mut position: usize) -> Result<()> {
        let mask = ImageOperands(self.module.operand(self.origin, position));
        let mut next = |this: &mut Self| {
            position += 1;
            this.operand(position)
        };
        for bit in mask.bits() {
            match bit {
                ImageOperands::Bias | ImageOperands::Lod => request.set(LOD, &next(self)?),
                ImageOperands::Grad => {
                    request.texture.has_gradients = true;
                    request.set(GRADIENTS, &next(self)?);
                    request.set(GRADIENTS + 3, &next(self)?);
                }
                ImageOperands::ConstOffset | ImageOperands::Offset => request.set(OFFSET, &next(self)?),
                ImageOperands::ConstOffsets | ImageOperands::Offsets => request.offsets = Some(next(self)?),
                ImageOperands::Sample => request.set(EXTRA, &next(self)?),
                ImageOperands::MinLod => request.set(MIN_LOD, &next(self)?),
                ImageOperands::MakeTexelAvailable | ImageOperands::MakeTexelVisible => drop(next(self)?),
                ImageOperands::SignExtend | ImageOperands::ZeroExtend => {
                    request.texture.is_signed = bit == ImageOperands::SignExtend
                }
                _ => {}
            }
        }
        Ok(())
    }
}
